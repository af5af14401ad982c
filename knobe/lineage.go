package knobe

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/printable"
	"github.com/assay/assay/internal/strictjson"
)

// A Node is what [Trace] needs of one file. It does not hold the file's content.
type Node struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	// Hash is the payload hash that the file carries. It is only proven if the file is Intact.
	Hash  string `json:"payload_hash"`
	State State  `json:"state"`
	// Intact means that the payload matches, and that nothing shows the text to be altered.
	Intact  bool   `json:"intact"`
	Parents []Link `json:"parents"`

	computed string
	titleKey [sha256.Size]byte
	terms    terms
}

// A LinkStatus says what was found of a parent.
type LinkStatus string

// The statuses of a link.
const (
	Resolved LinkStatus = "resolved"
	Missing  LinkStatus = "missing"
	// Altered means that only files that are not intact carry the hash.
	Altered LinkStatus = "altered"
)

// A Link is one entry of a file's parents.
type Link struct {
	Title        string     `json:"title"`
	Hash         string     `json:"payload_hash"`
	Relationship string     `json:"relationship,omitempty"`
	Status       LinkStatus `json:"status"`
	// Path names the file that the link points at, and Target is its index. For a
	// missing parent they are empty and -1.
	Path   string `json:"path,omitempty"`
	Target int    `json:"-"`
	// SameTitle names up to three files with the title of a missing parent, under other hashes.
	SameTitle []string `json:"same_title,omitempty"`
	// MoreOpen lists the ways in which the derivative is more open than this parent allows.
	MoreOpen []string `json:"more_open,omitempty"`

	titleKey [sha256.Size]byte
}

// A Lineage is a set of files with their links followed.
type Lineage struct {
	Files []Node `json:"files"`
	// Summary counts the files that are not intact, and the links of each kind.
	Summary struct {
		Files     int `json:"files"`
		NotIntact int `json:"not_intact"`
		Resolved  int `json:"resolved"`
		Missing   int `json:"missing"`
		Altered   int `json:"altered"`
		MoreOpen  int `json:"more_open"`
	} `json:"summary"`
}

// Sound reports whether there are files, all are intact, and every link resolves
// to a parent that allows its derivative's terms.
func (l *Lineage) Sound() bool {
	s := l.Summary
	return s.Files > 0 && s.NotIntact+s.Missing+s.Altered+s.MoreOpen == 0
}

// Node summarises the file for [Trace], under a name of the caller's choosing.
func (f *File) Node(path string) Node {
	// Cloned, so that a short prefix does not keep a long title in memory.
	short := func(value strictjson.Value) string { return strings.Clone(printable.Cut(normalText(value), 160)) }
	titleKey := func(title strictjson.Value) [sha256.Size]byte {
		// People retype a parent's title, so case and punctuation do not count.
		words := strings.FieldsFunc(strings.ToLower(normalText(title)), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
		return sha256.Sum256([]byte(strings.Join(words, " ")))
	}
	v, trailer := f.Verdict, f.layout.Trailer(f.data)
	node := Node{
		Path: path, Title: short(f.payload.Get("title")), Hash: short(f.payload.Get("payload_hash")), State: v.State,
		Intact:  v.State == Verified && !v.MultipleBlocks && trailer.Start == trailer.End,
		Parents: []Link{}, computed: string(v.Computed), titleKey: titleKey(f.payload.Get("title")), terms: f.terms(),
	}
	for _, parent := range f.payload.Get("parents").Elements() {
		title, hash := parent.Get("title"), parent.Get("payload_hash")
		if isHash(parent.Bytes()) {
			hash = parent
		} else if parent.Kind() == strictjson.String {
			title = parent
		}
		node.Parents = append(node.Parents, Link{Title: short(title), Hash: short(hash), Relationship: short(parent.Get("relationship")), titleKey: titleKey(title)})
	}
	return node
}

// Trace follows every node's parents, in time linear in the nodes and links. It
// fills in their links, and keeps their order.
func Trace(nodes []Node) *Lineage {
	const maxSameTitle = 3
	lineage := &Lineage{Files: nodes}
	count := &lineage.Summary
	count.Files = len(nodes)
	byHash, byTitle := make(map[string]int, len(nodes)), map[[sha256.Size]byte][]int{}
	for i, node := range nodes {
		if !node.Intact {
			count.NotIntact++
		}
		for _, hash := range []string{node.Hash, node.computed} {
			if earlier, taken := byHash[hash]; hash != "" && (!taken || node.Intact && !nodes[earlier].Intact) {
				byHash[hash] = i
			}
		}
		if alike := byTitle[node.titleKey]; node.Title != "" && len(alike) <= maxSameTitle {
			byTitle[node.titleKey] = append(alike, i)
		}
	}

	for i := range nodes {
		child := &nodes[i]
		for j := range child.Parents {
			link := &child.Parents[j]
			target, found := byHash[link.Hash]
			if !found {
				link.Status, link.Target, link.Path, link.SameTitle = Missing, -1, "", nil
				count.Missing++
				for _, other := range byTitle[link.titleKey] {
					if other != i && len(link.SameTitle) < maxSameTitle {
						link.SameTitle = append(link.SameTitle, nodes[other].Path)
					}
				}
				continue
			}
			parent := &nodes[target]
			if link.Target, link.Path = target, parent.Path; parent.Intact {
				link.Status = Resolved
				count.Resolved++
			} else {
				link.Status = Altered
				count.Altered++
			}
			// Terms count only if they are the ones that the link names.
			if parent.computed == link.Hash {
				link.MoreOpen = child.terms.moreOpenThan(parent.terms)
			}
			if len(link.MoreOpen) > 0 {
				count.MoreOpen++
			}
		}
	}
	return lineage
}

// terms are the parts of a payload that limit its derivatives.
type terms struct {
	privacy, licenseName string
	license              license
	trusted, rejected    bool
}

func (f *File) terms() terms {
	name, status := f.payload.Get("license"), f.payload.Get("quarantine_status")
	t := terms{
		privacy: strings.Clone(printable.Cut(f.privacyLevel(), valueLimit)), licenseName: quote(name, valueLimit),
		license: classify(normalText(name)), trusted: status.Is("trusted"), rejected: isRejected(status.Text()),
	}
	if name, differs := secondLicense(f.payload); differs {
		first, second := t.license, classify(normalText(name))
		t.licenseName += " and " + quote(name, valueLimit)
		t.license = license{
			redistribute: first.redistribute && second.redistribute, derive: first.derive && second.derive,
			attribution: first.attribution || second.attribution, keepNotice: first.keepNotice || second.keepNotice,
			nonCommercial: first.nonCommercial || second.nonCommercial, shareAlike: first.shareAlike || second.shareAlike,
		}
	}
	return t
}

func (t terms) moreOpenThan(parent terms) (ways []string) {
	if privacyRank(t.privacy) < privacyRank(parent.privacy) {
		ways = append(ways, fmt.Sprintf("its privacy level is %s, and the parent's is %s", quoteText(t.privacy, valueLimit), quoteText(parent.privacy, valueLimit)))
	}
	if parent.rejected && !t.rejected {
		ways = append(ways, "the parent was rejected, and it was not")
	} else if t.trusted && !parent.trusted {
		ways = append(ways, "it is trusted, and the parent is not")
	}
	mine, theirs := t.license, parent.license
	if !mine.redistribute {
		return ways
	}
	if !theirs.derive {
		return append(ways, fmt.Sprintf("its licence %s lets others pass it on, and the parent's, %s, grants no derivatives", t.licenseName, parent.licenseName))
	}
	// Attribution and keeping a notice both pass on the credit.
	mine.attribution, mine.keepNotice = mine.attribution || mine.keepNotice, mine.attribution || mine.keepNotice
	if dropped := slices.DeleteFunc(theirs.terms(), func(term string) bool { return slices.Contains(mine.terms(), term) }); len(dropped) > 0 {
		ways = append(ways, fmt.Sprintf("its licence %s drops terms of the parent's, %s: %s", t.licenseName, parent.licenseName, strings.Join(dropped, "; ")))
	}
	return ways
}
