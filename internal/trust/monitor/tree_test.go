package monitor

import (
	"testing"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
)

func TestAGrowingTreeHasTheLogsRootAtEverySize(t *testing.T) {
	log := logtest.New(t, "example.org/log")
	var tree growingTree
	for range 520 {
		leaf := logwire.Leaf{Event: logwire.Issue, Commitment: logwire.Hash(logwire.NewSecret())}
		log.AddLeaf(leaf)
		tree.add(leaf.Hash())
		if want := log.Checkpoint(); tree.size != want.Size || tree.root() != want.Root {
			t.Fatalf("at size %d, the root is %s", want.Size, tree.root())
		}
	}
}
