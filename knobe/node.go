package knobe

import (
	"crypto/sha256"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// MaxLinks is how many different parents of one file are followed.
// A file with more is never part of a [Lineage.Sound] lineage.
const MaxLinks = 10_000

// maxLinksWithoutHash is a lower limit for the parents that have no well-formed hash. They can never
// resolve, and each may be a few bytes in the file but takes far more as a [Link].
const maxLinksWithoutHash = 100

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
	// Parents has one link for each different entry of the file's parents.
	Parents []Link `json:"parents"`
	// Unfollowed counts the entries that are not in Parents: those beyond [MaxLinks], and
	// those without a well-formed hash beyond the first 100.
	Unfollowed int `json:"unfollowed_parents,omitempty"`
	// ReplacedBy is the path of a later revision of this file, if there is one among the others.
	ReplacedBy string `json:"replaced_by,omitempty"`

	// computed is the hash of the payload as it is, which differs from Hash if the seal is broken.
	computed string
	titleKey titleKey
	terms    terms
}

// A LinkStatus says what was found of a parent.
type LinkStatus string

// The statuses of a link.
const (
	// Resolved means that a file without a flaw has the hash.
	Resolved LinkStatus = "resolved"
	// Missing means that no file has the hash.
	Missing LinkStatus = "missing"
	// Altered means that only files with a flaw carry the hash.
	Altered LinkStatus = "altered"
	// Replaced means that no file has the hash, because it is that of an earlier revision of a file that is there.
	Replaced LinkStatus = "replaced"
)

// A Link is one entry of a file's parents.
type Link struct {
	Title        string     `json:"title"`
	Hash         string     `json:"payload_hash"`
	Relationship string     `json:"relationship,omitempty"`
	Status       LinkStatus `json:"status"`
	// Path names the file that the link points at, and Target is its index. For a replaced parent,
	// that file is the later revision. They are empty and -1 for a missing parent, and for the
	// file's own earlier revision if that is gone.
	Path   string `json:"path,omitempty"`
	Target int    `json:"-"`
	// SameTitle names up to three files with the title of a missing parent, under other hashes.
	SameTitle []string `json:"same_title,omitempty"`
	// MoreOpen lists the ways in which the derivative is more open than this parent allows.
	MoreOpen []string `json:"more_open,omitempty"`

	titleKey titleKey
}

// IsSound reports whether the parent is intact, or has only given way to a later revision.
func (l Link) IsSound() bool { return l.Status == Resolved || l.Status == Replaced }

// Node summarises the file for [Trace], under a name of the caller's choosing.
func (f *File) Node(path string) Node {
	title := f.payload.Get("title")
	node := Node{
		Path:       path,
		Title:      excerpt(title),
		Hash:       excerpt(f.payload.Get("payload_hash")),
		State:      f.Verdict.State,
		Flaw:       f.Flaw(),
		BodySealed: f.Verdict.BodyVerified == BodyMatches,
		computed:   string(f.Verdict.Computed),
		titleKey:   titleKeyOf(title),
		terms:      f.terms(),
	}
	node.setParents(f.payload.Get("parents"))
	return node
}

// setParents makes a link of each different entry of parents, up to the limits.
func (n *Node) setParents(parents strictjson.Value) {
	n.Parents = []Link{}
	if parents.Kind() != strictjson.Array && !isEmpty(parents) {
		// It should be an array, but it is still a claim to follow.
		n.Parents = append(n.Parents, linkTo(parents))
	}
	seen := map[string]bool{}
	withoutHash := 0
	for _, entry := range parents.Elements() {
		if seen[string(entry.Raw())] {
			continue
		}
		lacksHash := !isHash(hashIn(entry).Bytes())
		if len(n.Parents) == MaxLinks || (lacksHash && withoutHash == maxLinksWithoutHash) {
			n.Unfollowed++
			continue
		}
		if lacksHash {
			withoutHash++
		}
		seen[string(entry.Raw())] = true
		n.Parents = append(n.Parents, linkTo(entry))
	}
}

// hashIn returns the hash that an entry of parents gives, if any.
func hashIn(entry strictjson.Value) strictjson.Value {
	if isHash(entry.Bytes()) {
		return entry
	}
	return entry.Get("payload_hash")
}

// linkTo reads one entry of parents. Besides the usual object, it may be a bare hash or title.
func linkTo(entry strictjson.Value) Link {
	title := entry.Get("title")
	if entry.Kind() == strictjson.String && !isHash(entry.Bytes()) {
		title = entry
	}
	return Link{
		Title:        excerpt(title),
		Hash:         excerpt(hashIn(entry)),
		Relationship: excerpt(entry.Get("relationship")),
		titleKey:     titleKeyOf(title),
	}
}

// excerpt returns the start of a string. It is a copy, so that it does not keep a long string in memory.
func excerpt(value strictjson.Value) string {
	return strings.Clone(printable.Cut(normalText(value), titleLimit))
}

// A titleKey is equal for titles that differ only in case, spacing and punctuation,
// since people retype a parent's title.
type titleKey [sha256.Size]byte

func titleKeyOf(title strictjson.Value) titleKey {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }
	var words []byte
	for word := range strings.FieldsFuncSeq(strings.ToLower(normalText(title)), isSeparator) {
		words = append(words, word...)
		words = append(words, ' ')
	}
	return sha256.Sum256(words)
}
