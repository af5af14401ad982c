package scan

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func numbered(count int) (items []Item, paths []string) {
	for i := range count {
		items = append(items, Item{Path: strconv.Itoa(i)})
		paths = append(paths, strconv.Itoa(i))
	}
	return items, paths
}

func TestResultsComeInOrderThoughLaterWorkEndsFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, count := range []int{0, 1, 2, 33, 2000} {
			items, want := numbered(count)
			slowerAtTheStart := func(item Item) string {
				position, _ := strconv.Atoi(item.Path)
				time.Sleep(time.Duration(count-position) * time.Second)
				return item.Path
			}
			var got []string
			err := Each(t.Context(), items, slowerAtTheStart, func(path string) { got = append(got, path) })
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%d items: got %v, %v", count, got, err)
			}
		}
	})
}

// synctest fails the test if any goroutine is left behind.
func TestCancellingStopsTheWorkAndLeavesNoGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		items, paths := numbered(200_000)
		var worked atomic.Int64
		var got []string
		work := func(item Item) string {
			worked.Add(1)
			return item.Path
		}
		err := Each(ctx, items, work, func(path string) {
			got = append(got, path)
			if len(got) == 100 {
				cancel()
			}
		})
		if !errors.Is(err, context.Canceled) || !slices.Equal(got, paths[:100]) {
			t.Errorf("got %d results, %v", len(got), err)
		}
		if worked.Load() > int64(len(items)/2) {
			t.Errorf("%d items were worked on", worked.Load())
		}
	})
}

func TestNoWorkStartsUnderAContextThatHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, count := range []int{1, 50} {
		items, _ := numbered(count)
		work := func(Item) bool {
			t.Error("work started")
			return true
		}
		if err := Each(ctx, items, work, func(bool) {}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAPanicInEmitLeavesNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer func() {
			if recover() == nil {
				t.Error("the panic was swallowed")
			}
		}()
		items, _ := numbered(5000)
		_ = Each(t.Context(), items, func(item Item) Item { return item }, func(Item) { panic("emit") })
	})
}
