package license

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// matchCommons recognises a Creative Commons licence that is built from the elements BY, NC, SA and ND.
func matchCommons(words []string) License {
	version := versionOf(words)
	name := phrases{significant(withoutPort(words)) + " "}

	// The deeds are titled without their maker, as in "Attribution 4.0 International".
	isDeedTitle := strings.HasPrefix(name.rest, "ATTRIBUTION ") && (version == "4" || hasPorts(version))
	if !name.take("CC CC", "CC") && !isDeedTitle {
		return License{}
	}
	l := License{family: "CC", Redistribute: true}
	l.Attribution = name.take("BY", "ATTRIBUTION")
	l.NonCommercial = name.takeNonCommercial()
	l.ShareAlike = name.take("SA", "SHAREALIKE", "SHARE ALIKE")
	noDerivatives := !l.ShareAlike &&
		name.take("ND", "NODERIVS", "NO DERIVS", "NODERIVATIVES", "NO DERIVATIVES", "NO DERIVATIVE WORKS")
	l.Derive = !noDerivatives
	if noDerivatives && !l.NonCommercial {
		l.NonCommercial = name.takeNonCommercial() // version 1.0 has the order BY-ND-NC
	}
	if slices.Contains(words, "LICENSE") {
		name.take("PUBLIC") // the legal texts are titled "… International Public License"
	}
	name.take("DEED", "LEGAL CODE") // the licences' own pages are headed "CC BY 4.0 Deed"

	isShareAlikeOne := l.ShareAlike && !l.NonCommercial && version == "1" // CC-SA-1.0, which has no BY
	if name.rest != "" || (!l.Attribution && !isShareAlikeOne) {
		return License{}
	}
	return l
}

// phrases are the words of a name that remain to be read. A space follows each word.
type phrases struct{ rest string }

// take reads the first of the spellings that comes next, and reports whether any did.
func (p *phrases) take(spellings ...string) bool {
	for _, spelling := range spellings {
		if rest, found := strings.CutPrefix(p.rest, spelling+" "); found {
			p.rest = rest
			return true
		}
	}
	return false
}

func (p *phrases) takeNonCommercial() bool { return p.take("NC", "NONCOMMERCIAL", "NON COMMERCIAL") }

// withoutPort removes the jurisdiction from a name such as "CC BY 3.0 DE". A port adapts a licence
// to one country's law, and grants the same. It counts only directly after a version that has
// ports, since in "CC BY 4.0 (Germany)" the country can only be a restriction.
func withoutPort(words []string) []string {
	end := len(words)
	for end > 0 && !isNumber(words[end-1]) {
		end--
	}
	if hasPorts(versionOf(words)) && slices.Contains(ports(), significant(words[end:])) {
		return words[:end]
	}
	return words
}

// hasPorts is true of every version before 4.0.
func hasPorts(version string) bool {
	return slices.Contains([]string{"1", "2", "2.1", "2.5", "3"}, version)
}

// ports lists the code and the English names of each jurisdiction that has a port.
var ports = sync.OnceValue(func() []string {
	return strings.Split("IGO,INTERGOVERNMENTAL ORGANIZATION,AM,ARMENIA,AR,ARGENTINA,AT,AUSTRIA,AU,AUSTRALIA,"+
		"AZ,AZERBAIJAN,BE,BELGIUM,BG,BULGARIA,BR,BRAZIL,CA,CANADA,CH,SWITZERLAND,CL,CHILE,CN,CHINA MAINLAND,"+
		"CO,COLOMBIA,CR,COSTA RICA,CZ,CZECH REPUBLIC,DE,GERMANY,DK,DENMARK,EC,ECUADOR,EE,ESTONIA,EG,EGYPT,"+
		"ES,SPAIN,FI,FINLAND,FR,FRANCE,GE,GEORGIA,GR,GREECE,GT,GUATEMALA,HK,HONG KONG,HR,CROATIA,HU,HUNGARY,"+
		"IE,IRELAND,IL,ISRAEL,IN,INDIA,IT,ITALY,JP,JAPAN,KR,KOREA,SOUTH KOREA,LU,LUXEMBOURG,MK,MACEDONIA,"+
		"MT,MALTA,MX,MEXICO,MY,MALAYSIA,NL,NETHERLANDS,NO,NORWAY,NZ,NEW ZEALAND,PE,PERU,PH,PHILIPPINES,"+
		"PL,POLAND,PR,PUERTO RICO,PT,PORTUGAL,RO,ROMANIA,RS,SERBIA,SE,SWEDEN,SG,SINGAPORE,SI,SLOVENIA,"+
		"TH,THAILAND,TW,TAIWAN,UG,UGANDA,UK,ENGLAND AND WALES,UK: ENGLAND & WALES,SCOTLAND,UK: SCOTLAND,"+
		"US,UNITED STATES,VE,VENEZUELA,VN,VIETNAM,ZA,SOUTH AFRICA", ",")
})

// commonsAddress matches the address of a licence in upper case. Its groups are the elements and the version.
var commonsAddress = sync.OnceValue(func() *regexp.Regexp {
	const (
		site    = `(?:HTTPS?://)?(?:WWW\.)?CREATIVECOMMONS\.ORG/`
		tool    = `(?:LICENSES/([A-Z-]+)|PUBLICDOMAIN/(?:ZERO|MARK))`
		version = `(?:/(\d\.\d)(?:/(?:[A-Z]{2,3}|SCOTLAND))?)?`
		page    = `(?:/(?:(?:LEGALCODE|DEED)(?:\.[A-Z_-]{2,7})?)?)?`
	)
	return regexp.MustCompile(`^ *` + site + tool + version + page + ` *$`)
})

// nameOfAddress returns the name that a Creative Commons address stands for. It leaves other text as it is.
func nameOfAddress(text string) string {
	if !strings.Contains(text, "CREATIVECOMMONS.ORG/") {
		return text // most names need no pattern to be compiled
	}
	groups := commonsAddress().FindStringSubmatch(text)
	if groups == nil {
		return text
	}
	elements, version := groups[1], groups[2]
	if elements == "" {
		return "PUBLIC DOMAIN " + version
	}
	return "CC " + elements + " " + version
}
