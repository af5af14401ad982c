package logwire

import (
	"encoding/binary"
	"errors"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// An Opening is what a registry discloses with an answer, so that the client can compute the entry's leaf.
type Opening struct {
	Event Event
	// Secret is the record's. RelatedSecret is that of [Statement.Related], or zero. It is also
	// zero for an attestation that did not decide its claim when it was stored.
	Secret, RelatedSecret Secret
	// Salt is the entry's own. It keeps the commitment from confirming a guess at the record.
	Salt Secret
	// Row commits to the entry exactly as it is stored, with its signatures and its private text.
	// It has a salt of its own, which is never disclosed. So only the operator's audit can open it.
	Row Hash
	// Stored is the record's state as it was stored, before any revocation or expiry.
	Stored State
}

// Leaf returns the leaf of an entry. It takes the state from the opening, and not from the statement.
func (o Opening) Leaf(statement Statement) Leaf {
	leaf := Leaf{Event: o.Event, Record: o.Secret.Label(statement.Subject)}

	var link []byte
	if statement.Related.Kind == Attestation {
		label := o.RelatedSecret.Label(statement.Related)
		link = label[:]
	}
	leaf.Commitment = HashFields("assay log entry 1", o.Salt[:], statement.Digest[:],
		[]byte(o.Stored.Status), []byte(o.Stored.Verdict), []byte(o.Stored.ValidUntil), link, o.Row[:])

	if statement.Related.Kind == Claim && o.RelatedSecret != (Secret{}) {
		leaf.Claim = o.RelatedSecret.Label(statement.Related)
	} else {
		// A constant here would tell everyone which leaves are about claims.
		leaf.Claim = o.Salt.Label(Subject{Kind: "none"})
	}
	return leaf
}

const (
	openingVersion = 1
	// openingFixedSize is the length of an opening up to its stored state.
	openingFixedSize = 2 + 3*len(Secret{}) + tlog.HashSize
)

var errOpening = errors.New("its opening is malformed")

func (o Opening) bytes() []byte {
	data := slices.Concat([]byte{openingVersion, byte(o.Event)}, o.Secret[:], o.RelatedSecret[:], o.Salt[:], o.Row[:])
	for _, text := range []string{o.Stored.Status, o.Stored.Verdict, o.Stored.ValidUntil} {
		data = appendWithLength(data, []byte(text))
	}
	return data
}

func parseOpening(data []byte) (Opening, error) {
	if len(data) < openingFixedSize || data[0] != openingVersion {
		return Opening{}, errOpening
	}
	state, ok := splitByLengths(data[openingFixedSize:], 3)
	if !ok {
		return Opening{}, errOpening
	}
	return Opening{
		Event:         Event(data[1]),
		Secret:        Secret(data[2:34]),
		RelatedSecret: Secret(data[34:66]),
		Salt:          Secret(data[66:98]),
		Row:           Hash(data[98:130]),
		Stored:        State{Status: string(state[0]), Verdict: string(state[1]), ValidUntil: string(state[2])},
	}, nil
}

// appendWithLength appends a field after its length, as two big-endian bytes.
func appendWithLength(data, field []byte) []byte {
	data = binary.BigEndian.AppendUint16(data, uint16(len(field)))
	return append(data, field...)
}

// splitByLengths reads exactly count fields that [appendWithLength] wrote.
func splitByLengths(data []byte, count int) (fields [][]byte, ok bool) {
	for range count {
		if len(data) < 2 {
			return nil, false
		}
		end := 2 + int(binary.BigEndian.Uint16(data))
		if len(data) < end {
			return nil, false
		}
		fields = append(fields, data[2:end])
		data = data[end:]
	}
	return fields, len(data) == 0
}
