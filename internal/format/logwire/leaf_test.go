package logwire_test

import (
	"bytes"
	"encoding/hex"
	"testing"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
)

func repeated(b byte) logwire.Secret { return logwire.Secret(bytes.Repeat([]byte{b}, 32)) }

func fixedLeaf(event logwire.Event, statement logwire.Statement) logwire.Leaf {
	opening := logwire.Opening{
		Event: event, Secret: repeated(1), RelatedSecret: repeated(2), Salt: repeated(3), Row: logwire.Hash(repeated(4)),
		Stored: statement.State,
	}
	return opening.Leaf(statement)
}

// Logs and saved answers outlive releases, so these leaves must never change.
// They were computed with Python's hashlib, by the rules in docs/registry/log-format.md.
func TestLeavesArePinned(t *testing.T) {
	key := npcwire.Key{ID: "k2", PublicKey: "P", CreatedAt: "T", Endorsement: &npcwire.Signature{KeyID: "k1", Value: "S"}}
	for _, c := range []struct {
		leaf logwire.Leaf
		want string
	}{
		{
			fixedLeaf(logwire.Issue, logwire.ReadStatement("product", answerIn(t, 2027, "product").Body)),
			"0101d9c0be352fb6fb455564655d80510450b249141d6fde7a28a60b9ef60805c75f" +
				"89c9b6ea4cb9676dc22dfb5feb923683d5e0ffd4952cce614f144412417db4ed",
		},
		{
			fixedLeaf(logwire.Issue, logwire.ReadStatement("attestation", answerIn(t, 2027, "claim").Body)),
			"0101e89a7538fe9873c4bb4ea8e19ea1571bcd021f36228c9007021e5f8ccd395d22" +
				"f0c2ec87819f8a1eaf761d5f2d2d643b80449720207c21b686ffabb03c4a8d2c",
		},
		{
			fixedLeaf(logwire.Revoke, logwire.Withdrawal(theProduct, revokedAt)),
			"0104d9c0be352fb6fb455564655d80510450b249141d6fde7a28a60b9ef60805c75f" +
				"bfd77688279e95b8b728873d3a4ec6a5ebaacb4bc207a553ebd628a7863d014e",
		},
		{
			logwire.KeyLeaf(logwire.AddKey, npcwire.Records, key),
			"01061f0b4abc16b16a50159388c8beed137d00000000000000000000000000000000" +
				"735fc735b9eacc4b40ba58e221ba683bcccda19f88bc87485fc0cf0a2707aa16",
		},
	} {
		if got := hex.EncodeToString(c.leaf.Bytes()); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		if parsed, err := logwire.ParseLeaf(c.leaf.Bytes()); err != nil || parsed != c.leaf {
			t.Errorf("got %+v and %v", parsed, err)
		}
		if _, err := logwire.ParseLeaf(c.leaf.Bytes()[:logwire.LeafSize-1]); err == nil {
			t.Error("a short leaf was accepted")
		}
	}
}
