package oracles

import (
	"context"
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/tessera/api"
	"github.com/transparency-dev/tessera/client"
	"github.com/transparency-dev/tessera/fsck"
)

func (r *registry) fetcher() *client.HTTPFetcher {
	return must(client.NewHTTPFetcher(must(url.Parse(r.url+"/v1/log/")), nil))
}

func hashBundle(data []byte) (hashes [][]byte, err error) {
	var bundle api.EntryBundle
	err = bundle.UnmarshalText(data)
	for _, leaf := range bundle.Entries {
		hashes = append(hashes, rfc6962.DefaultHasher.HashLeaf(leaf))
	}
	return hashes, err
}

func TestTesseraAcceptsTheLog(t *testing.T) {
	r := newRegistry(t)
	r.serve()
	verifier := r.verifier()
	fetcher := r.fetcher()
	tracker := must(client.NewLogStateTracker(t.Context(), fetcher.ReadTile, r.checkpoint(), verifier, verifier.Name(),
		client.UnilateralConsensus(fetcher.ReadCheckpoint)))

	// The tracker checks that each checkpoint extends the last. The sizes lie around the ends of tiles.
	for _, size := range []uint64{4, 255, 256, 257, 512, 1500} {
		r.issue(fmt.Sprint(size, "-"), int(size-tracker.Latest().Size))
		if _, _, _, err := tracker.Update(t.Context()); err != nil || tracker.Latest().Size != size {
			t.Fatalf("size %d: got %d and %v", size, tracker.Latest().Size, err)
		}
		for _, index := range []uint64{0, size / 2, size - 1} {
			checkInclusion(t, fetcher, index, size, tracker.Latest().Hash)
		}
	}

	// After some faults the check hangs, and does not heed its context.
	outcome := make(chan error, 1)
	go func() {
		outcome <- fsck.New(verifier.Name(), verifier, fetcher, hashBundle, fsck.Opts{N: 2}).Check(context.Background())
	}()
	select {
	case err := <-outcome:
		if err != nil {
			t.Error(err)
		}
	case <-time.After(time.Minute):
		t.Error("the check of the whole log did not end")
	}
}

func checkInclusion(t *testing.T, fetcher *client.HTTPFetcher, index, size uint64, root []byte) {
	leaf := must(client.GetEntryBundle(t.Context(), fetcher.ReadEntryBundle, index/256, size)).Entries[index%256]
	path := must(must(client.NewProofBuilder(t.Context(), size, fetcher.ReadTile)).InclusionProof(t.Context(), index))
	hasher := rfc6962.DefaultHasher
	if err := proof.VerifyInclusion(hasher, index, size, hasher.HashLeaf(leaf), path, root); err != nil {
		t.Errorf("leaf %d of %d: %v", index, size, err)
	}
	if proof.VerifyInclusion(hasher, index, size, hasher.HashLeaf(leaf[1:]), path, root) == nil {
		t.Errorf("another leaf passed as leaf %d of %d", index, size)
	}
}

func TestTesseraRefusesAFork(t *testing.T) {
	honest := newRegistry(t)
	honest.issue("shared-", 10)
	fork := honest.copy()
	honest.issue("honest-", 1)
	fork.issue("fork-", 2)
	honest.serve()
	fork.serve()

	verifier := honest.verifier()
	tracker := must(client.NewLogStateTracker(t.Context(), fork.fetcher().ReadTile, honest.checkpoint(), verifier,
		verifier.Name(), client.UnilateralConsensus(fork.fetcher().ReadCheckpoint)))
	if _, _, _, err := tracker.Update(t.Context()); err == nil {
		t.Error("the fork was accepted")
	}
}
