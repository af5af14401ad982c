package trust

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/npc"
)

const answerFormat = "assay.answer"

// MaxSavedSize holds an answer and a key list of the largest size, with every byte escaped.
const MaxSavedSize = 4*npcwire.MaxAnswer + 4*npcwire.MaxRequest

// ErrDamagedAnswer means that a file is not a well-formed saved answer.
var ErrDamagedAnswer = errors.New("the saved answer is damaged")

type savedFile struct {
	Schema   string `json:"schema"`
	Registry string `json:"registry"`
	Question struct {
		Kind      npc.Kind `json:"kind"`
		Subject   string   `json:"subject"`
		ClaimText string   `json:"claim_text,omitempty"`
	} `json:"question"`
	// Received stands in for the signed time of an answer that has no Binding.
	Received time.Time     `json:"received_at,omitzero"`
	Status   int           `json:"status"`
	Response savedBody     `json:"response"`
	Binding  *savedBinding `json:"binding,omitempty"`
	Keys     savedBody     `json:"key_list"`
}

// A savedBody keeps the signed bytes in a string, where reformatting the file cannot change them.
type savedBody struct {
	Body      string `json:"signed_body"`
	KeyID     string `json:"key_id"`
	Signature string `json:"signature"`
}

type savedBinding struct {
	Nonce     string `json:"nonce"`
	Input     string `json:"signature_input"`
	Signature string `json:"signature"`
}

func saveBody(s npc.Signed) savedBody { return savedBody{string(s.Body), s.KeyID, s.Signature} }

func (b savedBody) signed() npc.Signed {
	return npc.Signed{Body: []byte(b.Body), KeyID: b.KeyID, Signature: b.Signature}
}

// EncodeAnswer returns the file that saves an answer from the registry at url.
// claimText is the claim that was asked about, if it was given as text.
func EncodeAnswer(url string, answer *npc.Answer, claimText string) []byte {
	e := answer.Evidence
	file := savedFile{Schema: answerFormat + "/1", Registry: url, Status: e.Status, Response: saveBody(e.Response), Keys: saveBody(e.Keys)}
	file.Question.Kind, file.Question.Subject = e.Question.Kind, e.Question.Subject
	file.Question.ClaimText = npcwire.NormalizeClaim(claimText)
	if answer.Bound {
		file.Binding = &savedBinding{e.Nonce, e.SignatureInput, e.Signature}
	} else {
		file.Received = e.Received
	}
	return strictjson.MarshalForTerminal(file, strictjson.Indented)
}

// IsSavedAnswer reports whether data is a saved answer, or what is left of one. It
// looks only at the start, for the schema or for two of the format's own members.
func IsSavedAnswer(data []byte) bool {
	const window = 8 << 10
	head := bytes.TrimSpace(asUTF8(data[:min(len(data), window)]))
	// A name is followed by a colon, which sets it apart from text that only mentions it.
	members := func(name string) (values [][]byte) {
		for _, rest := range bytes.Split(head, []byte(`"`+name+`"`))[1:] {
			if value, ok := bytes.CutPrefix(bytes.TrimSpace(rest), []byte(":")); ok {
				values = append(values, bytes.TrimSpace(value))
			}
		}
		return values
	}
	namesFormat := func(value []byte) bool { return bytes.HasPrefix(value, []byte(`"`+answerFormat+`/`)) }
	return bytes.HasPrefix(head, []byte("{")) && (slices.ContainsFunc(members("schema"), namesFormat) ||
		members("signed_body") != nil && (members("key_list") != nil || members("registry") != nil))
}

// A SavedAnswer is a saved answer that passed its checks. Only the standing
// [npc.InForce] is a yes, and the registry may have changed its answer since.
type SavedAnswer struct {
	*npc.Answer
	// Registry is the URL in the file. Nothing signs it: a pin ties it to the key,
	// but under a configured key it is only a label.
	Registry string
	// ClaimText is the claim in lower case, if it was saved. It matches the signed hash.
	ClaimText string
}

// CheckSavedAnswer checks a saved answer offline, against the configured keys or,
// if there are none, the user's pin for its registry. It changes no pin.
//
// The error is [ErrDamagedAnswer], [ErrNewerFormat], [npc.ErrWithheld], an
// [*npc.UntrustedKeyError], or trouble with the pin file.
func CheckSavedAnswer(data []byte, configured []ed25519.PublicKey, now time.Time) (*SavedAnswer, error) {
	file, evidence, err := decodeAnswer(data)
	if errors.Is(err, ErrNewerFormat) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamagedAnswer, err)
	}
	var pin npc.Pin
	if len(configured) == 0 {
		pins, err := DefaultPins()
		if err != nil {
			return nil, err
		}
		if pin, err = pins.Load(file.Registry); err != nil {
			return nil, err
		}
	}
	answer, err := evidence.Check(configured, pin, now)
	if _, untrusted := errors.AsType[*npc.UntrustedKeyError](err); untrusted {
		return nil, fmt.Errorf("%w (the file says that it is from %s)", err, file.Registry)
	} else if err != nil {
		return nil, err
	}
	return &SavedAnswer{answer, file.Registry, file.Question.ClaimText}, nil
}

func decodeAnswer(data []byte) (file savedFile, evidence npc.Evidence, err error) {
	if len(data) > MaxSavedSize {
		return file, evidence, fmt.Errorf("it is over the limit of %d MiB", MaxSavedSize>>20)
	}
	if err := decodeVersioned(data, answerFormat, &file); err != nil {
		return file, evidence, err
	}
	asked := file.Question
	if base, err := npcwire.ParseURL(file.Registry); err != nil || base.String() != file.Registry {
		return file, evidence, errors.New("its registry is not a URL as assay writes it")
	}
	switch {
	case npcwire.CheckID(asked.Subject) != nil || !isKind(asked.Kind):
		err = errors.New("its question names no valid subject")
	case asked.Kind == npc.Claim && !isClaimHash(asked.Subject):
		err = errors.New("its question has no valid claim hash")
	case asked.ClaimText != "" && (asked.Kind != npc.Claim || npcwire.Digest([]byte(asked.ClaimText)) != asked.Subject):
		err = errors.New("its claim text is not the claim that was asked about")
	case (file.Binding == nil) == file.Received.IsZero():
		err = errors.New("it must have either binding or received_at")
	case file.Binding != nil && file.Binding.Signature == "":
		err = errors.New("its binding has no signature")
	}
	evidence = npc.Evidence{
		Question: npc.Question{Kind: asked.Kind, Subject: asked.Subject},
		Status:   file.Status, Response: file.Response.signed(), Keys: file.Keys.signed(), Received: file.Received,
	}
	if b := file.Binding; b != nil {
		evidence.Nonce, evidence.SignatureInput, evidence.Signature = b.Nonce, b.Input, b.Signature
	}
	return file, evidence, err
}

func isKind(kind npc.Kind) bool {
	return kind == npc.Claim || kind == npc.Credential || kind == npc.Product || kind == npc.Agent
}

func isClaimHash(text string) bool {
	hash, err := npcwire.ParseClaimHash(text)
	return err == nil && hash == text
}
