package author

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/assay/assay/internal/author/markdown"
)

// anonymous is the name that is sealed for a note without an author.
const anonymous = "Anonymous"

// credits are the sources of a seal's attribution. They can be added to and updated, but none can be dropped.
type credits struct {
	attribution fields
	entries     []json.RawMessage
	// byName holds the place of each author's first entry, and exact has every entry in its sealed form.
	byName map[string]int
	exact  map[string]bool
	// changed means that the entries are no longer those of the seal.
	changed bool
}

func creditsIn(payload fields) *credits {
	c := &credits{attribution: membersOf(payload["attribution"]), byName: map[string]int{}, exact: map[string]bool{}}
	for _, entry := range listOf(c.attribution.get("sources")) {
		c.append(entry)
	}
	return c
}

func (c *credits) append(entry json.RawMessage) {
	name := nameKey(markdown.SourceOf(parse(entry)).Name)
	if _, isTaken := c.byName[name]; !isTaken && name != "" {
		c.byName[name] = len(c.entries)
	}
	c.exact[string(asSealed(parse(entry)))] = true
	c.entries = append(c.entries, entry)
}

// isAnonymous reports whether the only entry is the one that stands in for an author.
func (c *credits) isAnonymous() bool {
	_, found := c.byName[nameKey(anonymous)]
	return found && len(c.entries) == 1
}

// add credits a source, or updates the entry of that name. contribution may be empty. A new
// source then gets the role given, or is the author if it takes the place of Anonymous.
func (c *credits) add(source markdown.Source, contribution, role string) {
	if c.exact[string(asSealed(parse(source.JSON(cmp.Or(contribution, role)))))] {
		return
	}
	if at, isCredited := c.byName[nameKey(source.Name)]; isCredited {
		c.update(at, source, contribution)
		return
	}
	if c.isAnonymous() {
		c.entries = nil
		clear(c.byName)
		role = "author"
	}
	c.append(source.JSON(cmp.Or(contribution, role)))
	c.changed = true
}

// update puts what a source says of its author over their entry.
func (c *credits) update(at int, source markdown.Source, contribution string) {
	entry := membersOf(c.entries[at])
	stated := membersOf(source.JSON(contribution))
	delete(stated, "author") // it may differ in case or spacing, and is still the same person
	if stated.get("contribution").Is("") {
		delete(stated, "contribution")
	}
	maps.DeleteFunc(stated, func(name string, value json.RawMessage) bool { return shows("", value, entry[name]) })
	if len(stated) == 0 {
		return
	}
	maps.Copy(entry, stated)
	entry["author"] = jsonOf(markdown.SourceOf(parse(c.entries[at])).Name)
	c.entries[at] = jsonOf(entry)
	c.changed = true
}

// addVisible credits the authors in a note's frontmatter.
func (c *credits) addVisible(note *markdown.Note) {
	var contribution string
	if note.Gives("contribution") {
		contribution = *note.Draft.Contribution
	}
	for _, source := range visibleSources(note) {
		c.add(source, contribution, "author")
	}
}

// visibleSources returns the sources in a note's frontmatter. A whole attribution wins over the other keys.
func visibleSources(note *markdown.Note) []markdown.Source {
	if attribution := note.Stated["attribution"]; attribution != nil {
		return sourcesIn(parse(attribution))
	}
	return note.Sources
}

// names returns the authors who have a name.
func (c *credits) names() (names []string) {
	for _, at := range slices.Sorted(maps.Values(c.byName)) {
		names = append(names, markdown.SourceOf(parse(c.entries[at])).Name)
	}
	return names
}

// storeIn sets a payload's attribution, if the credits have changed.
func (c *credits) storeIn(payload fields) {
	if c.changed {
		c.attribution["sources"] = jsonOf(c.entries)
		payload["attribution"] = jsonOf(c.attribution)
	}
}

func membersOf(object json.RawMessage) fields {
	members := fields{}
	for name, value := range parse(object).Members() {
		members[name.Text()] = value.Raw()
	}
	return members
}
