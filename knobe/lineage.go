package knobe

import "slices"

// A Lineage is a set of files with their links followed.
type Lineage struct {
	Files []Node `json:"files"`
	// Summary counts the files that are not intact, and the links of each kind but [Replaced].
	Summary struct {
		Files     int `json:"files"`
		NotIntact int `json:"not_intact"`
		Resolved  int `json:"resolved"`
		Missing   int `json:"missing"`
		Altered   int `json:"altered"`
		MoreOpen  int `json:"more_open"`
	} `json:"summary"`
}

// Sound reports whether there are files, all are intact, and every link was followed and
// resolves to a parent that allows its derivative's terms. A [Replaced] parent is no fault.
func (l *Lineage) Sound() bool {
	if slices.ContainsFunc(l.Files, func(node Node) bool { return node.Unfollowed > 0 }) {
		return false
	}
	s := l.Summary
	return s.Files > 0 && s.NotIntact+s.Missing+s.Altered+s.MoreOpen == 0
}

// Trace follows every node's parents, in time linear in the nodes and links. It
// fills in their links, and keeps their order.
func Trace(nodes []Node) *Lineage {
	index := newNodeIndex(nodes)
	for child := range nodes {
		index.followLinks(child)
		index.markIfReplaced(child)
	}
	lineage := &Lineage{Files: nodes}
	lineage.count()
	return lineage
}

// count fills in the summary.
func (l *Lineage) count() {
	l.Summary.Files = len(l.Files)
	for _, node := range l.Files {
		if node.Flaw != "" {
			l.Summary.NotIntact++
		}
		for _, link := range node.Parents {
			switch link.Status {
			case Resolved:
				l.Summary.Resolved++
			case Missing:
				l.Summary.Missing++
			case Altered:
				l.Summary.Altered++
			}
			if len(link.MoreOpen) > 0 {
				l.Summary.MoreOpen++
			}
		}
	}
}

// maxSameTitle is how many files a link names that have the title of its missing parent.
const maxSameTitle = 3

// A nodeIndex finds nodes by hash and by title. Its maps hold places in nodes.
type nodeIndex struct {
	nodes   []Node
	byHash  map[string]int
	byTitle map[titleKey][]int
	// byEarlierHash finds a file's latest revision by the hash of an earlier one.
	byEarlierHash map[string]int
}

func newNodeIndex(nodes []Node) nodeIndex {
	index := nodeIndex{
		nodes:         nodes,
		byHash:        make(map[string]int, len(nodes)),
		byTitle:       map[titleKey][]int{},
		byEarlierHash: map[string]int{},
	}
	for i, node := range nodes {
		index.addHash(node.Hash, i)
		index.addHash(node.computed, i)
		index.addEarlierRevisions(i)
		// One spare is kept, because a file is never offered as its own parent.
		if alike := index.byTitle[node.titleKey]; node.Title != "" && len(alike) <= maxSameTitle {
			index.byTitle[node.titleKey] = append(alike, i)
		}
	}
	return index
}

// addHash gives a hash to the first intact file that has it, or else to the first file that has it.
func (x nodeIndex) addHash(hash string, node int) {
	if hash == "" {
		return
	}
	earlier, taken := x.byHash[hash]
	if !taken || (x.nodes[node].Flaw == "" && x.nodes[earlier].Flaw != "") {
		x.byHash[hash] = node
	}
}

// addEarlierRevisions records the hashes that a node says it supersedes.
func (x nodeIndex) addEarlierRevisions(node int) {
	for _, link := range x.nodes[node].Parents {
		if !x.nodes[node].supersedes(link) {
			continue
		}
		other, taken := x.byEarlierHash[link.Hash]
		if !taken || x.nodes[node].isLaterThan(&x.nodes[other]) {
			x.byEarlierHash[link.Hash] = node
		}
	}
}

// supersedes reports whether a link names an earlier revision of the node. A broken seal's word does not count.
func (n *Node) supersedes(link Link) bool {
	return link.Relationship == RelationshipSupersedes && isHash([]byte(link.Hash)) && n.computed == n.Hash
}

// isLaterThan chooses between two revisions. It prefers an intact one, and then the one with the longer history.
func (n *Node) isLaterThan(other *Node) bool {
	if (n.Flaw == "") != (other.Flaw == "") {
		return n.Flaw == ""
	}
	return len(n.Parents) > len(other.Parents)
}

func (x nodeIndex) markIfReplaced(node int) {
	x.nodes[node].ReplacedBy = ""
	if later, found := x.byEarlierHash[x.nodes[node].computed]; found {
		x.nodes[node].ReplacedBy = x.nodes[later].Path
	}
}

// followLinks fills in the links of one node.
func (x nodeIndex) followLinks(child int) {
	// Many links may name one parent, and comparing terms takes time, so each parent is compared once.
	moreOpenByParent := map[int][]string{}
	for i := range x.nodes[child].Parents {
		link := &x.nodes[child].Parents[i]
		if hasTerms := x.follow(link, child); !hasTerms {
			continue
		}
		if _, compared := moreOpenByParent[link.Target]; !compared {
			moreOpenByParent[link.Target] = x.nodes[child].terms.moreOpenThan(x.nodes[link.Target].terms)
		}
		link.MoreOpen = moreOpenByParent[link.Target]
	}
}

// follow sets a link's status and target. It reports whether the target has terms to hold the child to.
func (x nodeIndex) follow(link *Link, child int) (hasTerms bool) {
	if parent, found := x.byHash[link.Hash]; found {
		x.pointAt(link, parent, Resolved)
		// If the parent's payload was changed, its terms are not the ones that the link names.
		return x.nodes[parent].computed == link.Hash
	}
	if x.nodes[child].supersedes(*link) {
		link.Status = Replaced
		link.Target = -1
		link.Path = ""
		return false
	}
	if later, found := x.byEarlierHash[link.Hash]; found {
		// The later revision's terms stand in, so that revising a parent does not excuse its derivatives.
		x.pointAt(link, later, Replaced)
		return true
	}
	x.markMissing(link, child)
	return false
}

// pointAt gives a link its target, and the status that it has if that file is intact.
func (x nodeIndex) pointAt(link *Link, target int, status LinkStatus) {
	link.Target = target
	link.Path = x.nodes[target].Path
	link.Status = status
	if x.nodes[target].Flaw != "" {
		link.Status = Altered
	}
}

func (x nodeIndex) markMissing(link *Link, child int) {
	link.Status = Missing
	link.Target = -1
	link.Path = ""
	link.SameTitle = nil
	for _, other := range x.byTitle[link.titleKey] {
		if other != child && len(link.SameTitle) < maxSameTitle {
			link.SameTitle = append(link.SameTitle, x.nodes[other].Path)
		}
	}
}
