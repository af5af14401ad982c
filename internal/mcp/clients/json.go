package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/assay/assay/internal/format/strictjson"
)

const jsonSpace = " \t\r\n"

// jsonSyntax is JSON that may have comments and trailing commas, as editors' settings do.
type jsonSyntax struct{}

// parseTree also accepts two things that editors save and hujson refuses.
func parseTree(text []byte) (hujson.Value, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return hujson.Parse([]byte("{}\n"))
	}
	root, err := hujson.Parse(text)
	if err == nil {
		return root, nil
	}
	end := lineEndOf(text)
	// The first ending completes a file of only comments, and the second a last line that is a comment.
	for _, ending := range []string{end + "{}" + end, end} {
		if root, err := hujson.Parse(slices.Concat(text, []byte(ending))); err == nil {
			return root, nil
		}
	}
	return root, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
}

// nestsTooDeeply guards hujson, whose parser would overflow the stack. It counts the brackets
// in strings and comments too, so its limit is far above the depth of any real settings.
func nestsTooDeeply(text []byte) bool {
	const maxDepth = 100_000
	depth := 0
	for _, c := range text {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxDepth {
			return true
		}
	}
	return false
}

func (jsonSyntax) parse(text []byte) (settings, error) {
	if nestsTooDeeply(text) {
		return nil, errors.New("it is nested too deeply")
	}
	// Standardize overwrites the comments in the text that the tree points into.
	root, err := parseTree(bytes.Clone(text))
	if err != nil {
		return nil, err
	}
	root.Standardize()
	plain := root.Pack()

	document := strictjson.Parse(plain, strictjson.Limits{})
	if fault := document.Fault(strictjson.Duplicate); fault != nil {
		return nil, fault
	}
	if document.Root().Kind() != strictjson.Object {
		return nil, errors.New("the top value is not an object")
	}
	var all settings
	decoder := json.NewDecoder(bytes.NewReader(plain))
	decoder.UseNumber()
	err = decoder.Decode(&all)
	return all, err
}

func (jsonSyntax) setMembers(text []byte, serversKey string, members []member) ([]byte, error) {
	root, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	file := jsonFile{root: root, lineEnd: lineEndOf(text), indent: indentOf(root)}
	servers := "/" + serversKey
	entry := servers + "/" + entryName
	for _, object := range []string{servers, entry} {
		if file.root.Find(object) != nil {
			continue
		}
		if err := file.set(object, []byte("{}")); err != nil {
			return nil, err
		}
	}
	for _, m := range members {
		if err := file.set(entry+"/"+m.name, m.value); err != nil {
			return nil, err
		}
	}
	return file.root.Pack(), nil
}

// A jsonFile is a parsed file with the layout that new members should follow.
type jsonFile struct {
	root    hujson.Value
	lineEnd string
	indent  string
}

// indentOf returns the indentation of the top object's first member, or else two spaces.
func indentOf(root hujson.Value) string {
	members := root.Value.(*hujson.Object).Members
	if len(members) == 0 || !bytes.ContainsRune(members[0].Name.BeforeExtra, '\n') {
		return "  "
	}
	before := string(members[0].Name.BeforeExtra)
	return strings.TrimPrefix(before, strings.TrimRight(before, " \t"))
}

// set adds or replaces the member at a JSON Pointer. Its parent must be an object.
func (f *jsonFile) set(pointer string, value []byte) error {
	isNew := f.root.Find(pointer) == nil
	parent := f.root.Find(pointer[:strings.LastIndex(pointer, "/")]).Value.(*hujson.Object)
	lastComments := strings.TrimRight(string(parent.AfterExtra), jsonSpace)

	patch := fmt.Appendf(nil, `[{"op":"add","path":%q,"value":%s}]`, pointer, value)
	if err := f.root.Patch(patch); err != nil {
		return err
	}
	if isNew {
		f.layOutLastMember(parent, strings.Count(pointer, "/"), lastComments)
	}
	return nil
}

// layOutLastMember puts a new member on a line of its own, after the comments that ended its object.
// Patch adds no white space, and hujson's Format would change the layout of the whole file.
func (f *jsonFile) layOutLastMember(object *hujson.Object, depth int, comments string) {
	last := len(object.Members) - 1
	added := &object.Members[last]
	added.Name.BeforeExtra = hujson.Extra(comments + f.lineEnd + strings.Repeat(f.indent, depth))
	added.Value.BeforeExtra = hujson.Extra(" ")
	// hujson writes a trailing comma if the last value's AfterExtra is not nil.
	if last > 0 && object.Members[last-1].Value.AfterExtra != nil {
		added.Value.AfterExtra = hujson.Extra{}
	}
	object.AfterExtra = hujson.Extra(f.lineEnd + strings.Repeat(f.indent, depth-1))
}

// removeEntry does not use Patch, which would delete the comments around the entry.
// They stay, because they may be about its neighbours.
func (jsonSyntax) removeEntry(text []byte, serversKey string) ([]byte, error) {
	root, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	servers := root.Find("/" + serversKey).Value.(*hujson.Object)
	at := slices.IndexFunc(servers.Members, func(m hujson.ObjectMember) bool {
		return m.Name.Value.(hujson.Literal).String() == entryName
	})
	removeMember(servers, at)
	return root.Pack(), nil
}

// removeMember moves a member's comments to the front of whatever follows it.
func removeMember(object *hujson.Object, at int) {
	removed := object.Members[at]
	object.Members = slices.Delete(object.Members, at, at+1)
	comments := removed.Name.BeforeExtra
	if !isBlank(removed.Value.AfterExtra) {
		comments = slices.Concat(comments, removed.Value.AfterExtra)
	}
	if at < len(object.Members) {
		next := &object.Members[at].Name
		next.BeforeExtra = prependComments(comments, next.BeforeExtra)
		return
	}

	if at > 0 {
		last := &object.Members[at-1].Value
		comments = slices.Concat(last.AfterExtra, comments)
		// The new last member has a trailing comma only if the old one had.
		last.AfterExtra = nil
		if removed.Value.AfterExtra != nil {
			last.AfterExtra = hujson.Extra{}
		}
	}
	object.AfterExtra = prependComments(comments, object.AfterExtra)
	if len(object.Members) == 0 && isBlank(object.AfterExtra) {
		object.AfterExtra = nil
	}
}

// prependComments joins two runs of comments and white space, without leaving a blank line between them.
func prependComments(comments, next hujson.Extra) hujson.Extra {
	nextStartsALine := bytes.HasPrefix(bytes.TrimLeft(next, "\r"), []byte("\n"))
	// Otherwise the white space must stay, since a line comment needs its line end.
	if isBlank(comments) || nextStartsALine {
		comments = bytes.TrimRight(comments, jsonSpace)
	}
	return slices.Concat(comments, next)
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
