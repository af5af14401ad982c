package license

import (
	"slices"
	"strings"
	"sync"
)

// readName recognises one licence. Its name may be followed by another of its own
// names in brackets, as in "The MIT License (MIT)".
func readName(name string) License {
	if whole := match(wordsOf(name)); whole.Recognised() {
		return whole
	}
	outside, inside, found := cutBrackets(name)
	if !found {
		return License{}
	}
	bracketed := match(wordsOf(inside))
	words := wordsOf(outside)
	// In "Attribution-ShareAlike (CC BY-SA)", only the brackets say whose licence it is.
	withMaker := slices.Concat([]string{"CC"}, words)
	if match(words) == bracketed || match(withMaker) == bracketed {
		return bracketed
	}
	return License{}
}

// cutBrackets splits "A (B)" or "A [B]" into A and B.
func cutBrackets(name string) (outside, inside string, found bool) {
	name = strings.TrimRight(name, " .")
	for _, pair := range []string{"()", "[]"} {
		if rest, isClosed := strings.CutSuffix(name, pair[1:]); isClosed {
			return strings.Cut(rest, pair[:1])
		}
	}
	return "", "", false
}

// match recognises the words of one name. Every word must belong to the name.
func match(words []string) License {
	if l := matchCommons(words); l.Recognised() {
		return l
	}
	return namedLicenses()[significant(words)]
}

// namedLicenses holds each licence under the significant words of each of its names.
// The Creative Commons licences that are built from elements are in commons.go.
var namedLicenses = sync.OnceValue(func() map[string]License {
	free := License{Redistribute: true, Derive: true}
	permissive := License{Redistribute: true, Derive: true, KeepNotice: true}
	copyleft := License{Redistribute: true, Derive: true, KeepNotice: true, ShareAlike: true}

	table := map[string]License{}
	add := func(l License, family string, otherNames ...string) {
		l.family = family
		for _, name := range append(otherNames, family) {
			table[name] = l
		}
	}
	add(License{}, "ALL RIGHTS RESERVED")
	add(free, "PUBLIC DOMAIN", "PUBLIC DOMAIN U S GOVERNMENT WORK",
		"CC0", "CC CC0", "CC ZERO", "CC0 PUBLIC DOMAIN DEDICATION", "CC CC0 PUBLIC DOMAIN DEDICATION",
		"CC0 CC0 PUBLIC DOMAIN DEDICATION", // the deed's title: CC0 1.0 Universal (CC0 1.0) Public Domain Dedication
		"CC PDM", "PDM", "CC PUBLIC DOMAIN MARK", "PUBLIC DOMAIN MARK",
		"CC PDDC", "CC PUBLIC DOMAIN DEDICATION AND CERTIFICATION")
	add(free, "UNLICENSE")
	add(permissive, "MIT", "MIT NO ATTRIBUTION")
	add(permissive, "BSD", "0BSD", "BSD ZERO", "ZERO BSD", "SIMPLIFIED BSD", "NEW BSD", "REVISED BSD", "MODIFIED BSD",
		`BSD "SIMPLIFIED"`, `BSD "NEW" OR "REVISED"`, `BSD "ORIGINAL" OR "OLD"`)
	add(permissive, "ISC")
	add(permissive, "ZLIB", "ZLIB/LIBPNG")
	add(permissive, "APACHE", "APACHE SOFTWARE")
	for _, family := range []string{"GPL", "LGPL", "AGPL"} {
		add(copyleft, family, family+" ONLY", family+" OR LATER", family+" OR ANY LATER")
	}
	add(copyleft, "MPL", "MPL ONLY", "MPL OR LATER", "MPL NO COPYLEFT EXCEPTION")
	return table
})
