package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/assay/assay/internal/format/strictjson"
)

// withRoot gives a file of only space and comments the object that it lacks.
func withRoot(text []byte) []byte {
	if len(bytes.TrimSpace(text)) == 0 {
		return []byte("{}\n")
	}
	if filled := slices.Concat(text, []byte(lineEnd(text)+"{}"+lineEnd(text))); isJSONWithComments(filled) {
		return filled
	}
	// The parser wants a line comment to be ended.
	if ended := slices.Concat(text, []byte(lineEnd(text))); !isJSONWithComments(text) && isJSONWithComments(ended) {
		return ended
	}
	return text
}

func isJSONWithComments(text []byte) bool {
	_, err := hujson.Parse(text)
	return err == nil
}

func parseJSON(text []byte) (all settings, err error) {
	plain, err := hujson.Standardize(bytes.Clone(withRoot(text)))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	doc := strictjson.Parse(plain, strictjson.Limits{})
	if fault := doc.Fault(strictjson.Duplicate); fault != nil {
		return nil, fault
	}
	if doc.Root().Kind() != strictjson.Object {
		return nil, errors.New("the top value is not an object")
	}
	decoder := json.NewDecoder(bytes.NewReader(plain))
	decoder.UseNumber()
	return all, decoder.Decode(&all)
}

func editJSON(text []byte, serversKey string, members []member) ([]byte, error) {
	root, err := hujson.Parse(withRoot(text))
	if err != nil {
		return nil, err
	}
	top := root.Value.(*hujson.Object)
	layout := jsonLayout{lineEnd(text), "  "}
	if len(top.Members) > 0 {
		if before := top.Members[0].Name.BeforeExtra; bytes.ContainsRune(before, '\n') {
			layout.indent = string(before[len(bytes.TrimRight(before, " \t")):])
		}
	}
	servers := layout.member(top, 0, serversKey).Value.(*hujson.Object)
	if members == nil {
		remove(servers, indexOf(servers, serverKey))
		return root.Pack(), nil
	}
	entry := layout.member(servers, 1, serverKey).Value.(*hujson.Object)
	for _, m := range members {
		value, err := hujson.Parse(m.value)
		if err != nil {
			return nil, err
		}
		layout.member(entry, 2, m.name).Value = value.Value
	}
	return root.Pack(), nil
}

type jsonLayout struct{ lineEnd, indent string }

func indexOf(object *hujson.Object, name string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
}

// member returns a member's value, after adding it as an empty object if it is absent.
func (l jsonLayout) member(object *hujson.Object, depth int, name string) *hujson.Value {
	if at := indexOf(object, name); at >= 0 {
		return &object.Members[at].Value
	}
	// Comments before the closing brace stay with the member that they follow.
	before := string(bytes.TrimRight(object.AfterExtra, " \t\r\n")) + l.lineEnd + strings.Repeat(l.indent, depth+1)
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(before), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
	}
	if n := len(object.Members); n > 0 && object.Members[n-1].Value.AfterExtra != nil {
		added.Value.AfterExtra = hujson.Extra{} // the file uses trailing commas
	}
	object.Members, object.AfterExtra = append(object.Members, added), hujson.Extra(l.lineEnd+strings.Repeat(l.indent, depth))
	return &object.Members[len(object.Members)-1].Value
}

// remove keeps the comments before a member, which may be about its neighbour.
func remove(object *hujson.Object, at int) {
	gone := object.Members[at]
	object.Members = slices.Delete(object.Members, at, at+1)
	if len(bytes.TrimSpace(gone.Value.AfterExtra)) > 0 {
		gone.Name.BeforeExtra = slices.Concat(gone.Name.BeforeExtra, gone.Value.AfterExtra)
	}
	next := &object.AfterExtra
	if at < len(object.Members) {
		next = &object.Members[at].Name.BeforeExtra
	} else if at > 0 {
		// The new last member has a trailing comma only if the old one had.
		last := &object.Members[at-1].Value
		gone.Name.BeforeExtra, last.AfterExtra = slices.Concat(last.AfterExtra, gone.Name.BeforeExtra), gone.Value.AfterExtra[:0]
	}
	comments := bytes.TrimRight(gone.Name.BeforeExtra, " \t\r\n")
	if len(comments) > 0 && !bytes.HasPrefix(bytes.TrimLeft(*next, "\r"), []byte("\n")) {
		comments = gone.Name.BeforeExtra // a line comment needs its line end
	}
	if *next = slices.Concat(comments, *next); len(object.Members) == 0 && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	}
}
