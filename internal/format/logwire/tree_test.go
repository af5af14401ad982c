package logwire_test

import (
	"errors"
	"testing"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
)

func TestTilePaths(t *testing.T) {
	for path, want := range map[string]tlog.Tile{
		"/v1/log/tile/0/005":                {H: 8, L: 0, N: 5, W: 256},
		"/v1/log/tile/1/x001/x234/067.p/1":  {H: 8, L: 1, N: 1234067, W: 1},
		"/v1/log/tile/entries/000.p/255":    {H: 8, L: -1, N: 0, W: 255},
		"/v1/log/tile/entries/x001/x000/02": {},
		"/v1/log/tile/data/000":             {},
		"/v1/log/tile/0/000.p/256":          {},
		"/v1/log/tile/0/000.p/0":            {},
		"/v1/log/tile/00/000":               {},
		"/v1/log/tile/-1/000":               {},
		"/v1/log/tile/0/x000/001":           {},
		"/v1/log/tile/64/000":               {},
		"/v1/log/tile/0/000/":               {},
		"/v1/log/tile/0.p/1":                {},
		"0/000":                             {},

		"/v1/log/tile/2305843009213693952/000":             {},
		"/v1/log/tile/0/x009/x000/x000/x000/x000/x000/000": {},
	} {
		got, ok := logwire.ParseTilePath(path)
		if got != want || ok != (want != tlog.Tile{}) {
			t.Errorf("%s: got %v and %v", path, got, ok)
		}
	}
}

func TestATreeExtendsOnlyItsOwnPast(t *testing.T) {
	log := logtest.New(t, "log")
	var past []*logtest.Log
	for _, size := range []int64{0, 1, 255, 256, 257, 700} {
		log.AddOthers(int(size - log.Checkpoint().Size))
		past = append(past, log.Copy())
	}
	tree := logwire.NewTree(log.Checkpoint(), log.Fetch)
	for _, older := range past {
		size := older.Checkpoint().Size
		if err := tree.Extends(older.Checkpoint()); err != nil {
			t.Errorf("size %d: %v", size, err)
		}
		want := logwire.ErrFork
		if size == log.Checkpoint().Size {
			want = logwire.ErrSmaller
		}
		older.AddOthers(1)
		if err := tree.Extends(older.Checkpoint()); !errors.Is(err, want) {
			t.Errorf("another leaf after size %d: %v", size, err)
		}
	}

	fork := past[0]
	fork.AddOthers(699)
	if err := tree.Extends(fork.Checkpoint()); !errors.Is(err, logwire.ErrFork) {
		t.Errorf("another root at the same size: %v", err)
	}
	if err := tree.Extends(logtest.New(t, "other").Checkpoint()); err == nil {
		t.Error("another log was accepted")
	}
}

func changeLastByte(data []byte) ([]byte, error) {
	data[len(data)-1]++
	return data, nil
}

func TestLeavesChecksEachTileOnce(t *testing.T) {
	log := logtest.New(t, "log")
	log.AddOthers(600)
	fetches := map[string]int{}
	counting := func(path string) ([]byte, error) {
		fetches[path]++
		return log.Fetch(path)
	}
	next := int64(250)
	err := logwire.NewTree(log.Checkpoint(), counting).Leaves(next, func(index int64, _ logwire.Leaf) error {
		if index != next {
			t.Fatalf("leaf %d came in place of %d", index, next)
		}
		next++
		return nil
	})
	if err != nil || next != 600 || len(fetches) != 7 {
		t.Fatalf("got %v after leaf %d, with %v", err, next, fetches)
	}

	errDown := errors.New("down")
	for broken, count := range fetches {
		if count != 1 {
			t.Errorf("%s was fetched %d times", broken, count)
		}
		for _, c := range []struct {
			damage func([]byte) ([]byte, error)
			want   error
		}{
			{changeLastByte, logwire.ErrBadTile},
			{func(data []byte) ([]byte, error) { return data[:len(data)-1], nil }, logwire.ErrBadTile},
			{func([]byte) ([]byte, error) { return nil, errDown }, errDown},
		} {
			fetch := func(path string) ([]byte, error) {
				data, err := log.Fetch(path)
				if path == broken {
					return c.damage(data)
				}
				return data, err
			}
			err := logwire.NewTree(log.Checkpoint(), fetch).Leaves(0, func(int64, logwire.Leaf) error { return nil })
			if !errors.Is(err, c.want) {
				t.Errorf("%s: got %v, want %v", broken, err, c.want)
			}
		}
	}
}

func TestAnUnknownLeafIsNotPassedOver(t *testing.T) {
	log := logtest.New(t, "log")
	log.AddLeaf(logwire.Leaf{Event: 99})
	err := logwire.NewTree(log.Checkpoint(), log.Fetch).Leaves(0, func(int64, logwire.Leaf) error { return nil })
	if !errors.Is(err, logwire.ErrNewerLeaf) {
		t.Errorf("got %v", err)
	}
}
