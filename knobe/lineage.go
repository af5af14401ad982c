package knobe

import "slices"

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

// Sound reports whether there are files, all are intact, and every link was followed and
// resolves to a parent that allows its derivative's terms.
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
}

func newNodeIndex(nodes []Node) nodeIndex {
	index := nodeIndex{nodes: nodes, byHash: make(map[string]int, len(nodes)), byTitle: map[titleKey][]int{}}
	for i, node := range nodes {
		index.addHash(node.Hash, i)
		index.addHash(node.computed, i)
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

// followLinks fills in the links of one node.
func (x nodeIndex) followLinks(child int) {
	// Many links may name one parent, and comparing terms takes time, so each parent is compared once.
	moreOpenByParent := map[int][]string{}
	for i := range x.nodes[child].Parents {
		link := &x.nodes[child].Parents[i]
		target, found := x.byHash[link.Hash]
		if !found {
			x.markMissing(link, child)
			continue
		}
		parent := &x.nodes[target]
		link.Target = target
		link.Path = parent.Path
		link.Status = Resolved
		if parent.Flaw != "" {
			link.Status = Altered
		}
		if parent.computed != link.Hash {
			continue // the parent's payload was changed, so its terms are not the ones that the link names
		}
		if _, compared := moreOpenByParent[target]; !compared {
			moreOpenByParent[target] = x.nodes[child].terms.moreOpenThan(parent.terms)
		}
		link.MoreOpen = moreOpenByParent[target]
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
