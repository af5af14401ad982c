// Package savedanswer reads and writes the file in which a registry's signed answer is
// kept, to be checked again later. It checks the file's form, and no signature.
package savedanswer

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/versioned"
)

var format = versioned.Format{Name: "assay.answer", Newest: 2}

// MaxSize has room for an answer and a key list of the largest size, with every byte escaped, and for the rest.
const MaxSize = 4*npcwire.MaxAnswer + 4*npcwire.MaxRequest

// ErrDamaged means that a file is not a well-formed saved answer.
var ErrDamaged = errors.New("the saved answer is damaged")

// A File is a saved answer.
type File struct {
	Schema string `json:"schema"`
	// Registry is the address that was asked. Nothing signs it.
	Registry string   `json:"registry"`
	Question Question `json:"question"`
	// Received is the asker's own clock. It is saved only for an answer that has no Binding.
	Received time.Time `json:"received_at,omitzero"`
	Status   int       `json:"status"`
	Response Body      `json:"response"`
	Binding  *Binding  `json:"binding,omitempty"`
	Keys     Body      `json:"key_list"`
	// Log is in version 2, and only there.
	Log *Log `json:"log,omitempty"`
}

// A Log is the proof that the answer is in its registry's log.
type Log struct {
	logwire.SavedProof
	// Cosigned is the same proof for another checkpoint, which witnesses had cosigned.
	Cosigned logwire.SavedProof `json:"cosigned,omitzero"`
}

// A Question is what was asked.
type Question struct {
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	// ClaimText is the claim whose hash is the Subject, if it was asked about as text.
	ClaimText string `json:"claim_text,omitempty"`
}

// A Body is a signed response. Its bytes are kept in a string, where reformatting the file cannot change them.
type Body struct {
	Body      string `json:"signed_body"`
	KeyID     string `json:"key_id"`
	Signature string `json:"signature"`
}

// A Binding is the second signature, which ties an answer to its question and its time.
type Binding struct {
	Nonce     string `json:"nonce"`
	Input     string `json:"signature_input"`
	Signature string `json:"signature"`
}

// Encode returns the file's bytes.
func (f File) Encode() []byte {
	f.Schema = f.neededSchema()
	return strictjson.MarshalForTerminal(f, strictjson.Indented)
}

// neededSchema returns the oldest version that can hold the answer, so that older releases read what they can.
func (f File) neededSchema() string {
	if f.Log == nil {
		return format.Schema(1)
	}
	return format.Schema(2)
}

// Checkpoint returns the signed checkpoint in the file's proof, or nil if there is none. Nothing has checked it.
func (f File) Checkpoint() []byte {
	if f.Log == nil {
		return nil
	}
	proof, _ := f.Log.Parse() // a malformed proof has no checkpoint
	return proof.Checkpoint
}

// Decode reads a saved answer. Its error wraps [ErrDamaged] or [versioned.ErrNewer].
func Decode(data []byte) (File, error) {
	if len(data) > MaxSize {
		return File{}, fmt.Errorf("%w: it is over the limit of %d MiB", ErrDamaged, MaxSize>>20)
	}
	var file File
	err := format.Decode(data, &file)
	if err == nil {
		err = file.checkForm()
	}
	if err != nil && !errors.Is(err, versioned.ErrNewer) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return file, err
}

// checkForm covers the parts that no signature does, so that they cannot mislead a reader.
func (f File) checkForm() error {
	if base, err := npcwire.ParseURL(f.Registry); err != nil || base.String() != f.Registry {
		return errors.New("its registry is not a URL as assay writes it")
	}
	if err := f.Question.checkForm(); err != nil {
		return err
	}
	hasBinding := f.Binding != nil
	hasReceived := !f.Received.IsZero()
	if hasBinding == hasReceived {
		return errors.New("it must have either binding or received_at")
	}
	if hasBinding && f.Binding.Signature == "" {
		return errors.New("its binding has no signature")
	}
	if f.Schema != f.neededSchema() || (f.Log != nil && f.Log.Entry == "") {
		return fmt.Errorf("it must have a proof in log if, and only if, its schema is %s", format.Schema(2))
	}
	return nil
}

func (q Question) checkForm() error {
	isKnownKind := slices.Contains([]string{"claim", "credential", "product", "agent"}, q.Kind)
	if !isKnownKind || npcwire.CheckID(q.Subject) != nil {
		return errors.New("its question names no valid subject")
	}
	isClaim := q.Kind == "claim"
	if hash, err := npcwire.ParseClaimHash(q.Subject); isClaim && (err != nil || hash != q.Subject) {
		return errors.New("its question has no valid claim hash")
	}
	if q.ClaimText != "" && (!isClaim || npcwire.Digest([]byte(q.ClaimText)) != q.Subject) {
		return errors.New("its claim text is not the claim that was asked about")
	}
	return nil
}
