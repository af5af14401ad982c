package knobe

import (
	"crypto/sha256"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// A Node is what [Trace] needs of one file. It does not hold the file's content.
type Node struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	// Hash is the payload hash that the file carries. It is only proven if the file has no Flaw.
	Hash  string `json:"payload_hash"`
	State State  `json:"state"`
	// Flaw is that of [File.Flaw]. BodySealed means that the text matches its seal.
	Flaw       string `json:"flaw,omitempty"`
	BodySealed bool   `json:"body_sealed"`
	Parents    []Link `json:"parents"`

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
	// Altered means that only files with a flaw carry the hash.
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
	v := f.Verdict
	node := Node{
		Path: path, Title: short(f.payload.Get("title")), Hash: short(f.payload.Get("payload_hash")), State: v.State,
		Flaw: f.Flaw(), BodySealed: v.BodyVerified == BodyMatches,
		Parents: []Link{}, computed: string(v.Computed), titleKey: titleKey(f.payload.Get("title")), terms: f.terms(),
	}
	var parents []strictjson.Value
	if value := f.payload.Get("parents"); value.Kind() != strictjson.Array && !isEmpty(value) {
		parents = append(parents, value) // it should be an array, but is still a claim to follow
	}
	for _, parent := range f.payload.Get("parents").Elements() {
		parents = append(parents, parent)
	}
	for _, parent := range parents {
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
		if node.Flaw != "" {
			count.NotIntact++
		}
		for _, hash := range []string{node.Hash, node.computed} {
			if earlier, taken := byHash[hash]; hash != "" && (!taken || node.Flaw == "" && nodes[earlier].Flaw != "") {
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
			if link.Target, link.Path = target, parent.Path; parent.Flaw == "" {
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
