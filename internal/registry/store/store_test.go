package store_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
)

// An opener opens one database again and again, as several processes would.
type opener func() *store.Store

func openerOf(t *testing.T, place registry.Options) opener {
	file := filepath.Join(t.TempDir(), "registry.db")
	return func() (s *store.Store) {
		if place.Database != "" {
			s = rt.Must(store.OpenPostgres(t.Context(), place.Database))
		} else {
			s = rt.Must(store.OpenSQLite(t.Context(), file))
		}
		t.Cleanup(func() { s.Close() })
		return s
	}
}

func eachStore(t *testing.T, test func(*testing.T, *store.Store)) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) { test(t, openerOf(t, place)()) })
}

func entry(kind record.Kind, id, answer string) store.Entry {
	return store.Entry{Index: record.Index{Kind: kind, ID: id}, Answer: []byte(answer)}
}

func write(t *testing.T, s *store.Store, change func(*store.Tx) error) {
	t.Helper()
	if err := s.Write(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

func appendAll(t *testing.T, s *store.Store, entries ...store.Entry) {
	t.Helper()
	for _, e := range entries {
		write(t, s, func(tx *store.Tx) error { return tx.Append(t.Context(), e) })
	}
}

// visits checks that walk visits entries with just these answers, in this order.
func visits(t *testing.T, walk func(context.Context, func(store.Entry) error) error, want ...string) {
	t.Helper()
	var got []string
	err := walk(t.Context(), func(e store.Entry) error {
		got = append(got, string(e.Answer))
		return nil
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnEntryComesBackByteForByte(t *testing.T) { eachStore(t, testEntryComesBack) }

func testEntryComesBack(t *testing.T, s *store.Store) {
	want := store.Entry{
		Index: record.Index{
			Kind: record.KindAgent, ID: "a'1", ClaimHash: "hash", Link: "att_1",
			NotBefore: math.MinInt64, NotAfter: math.MaxInt64, Rank: -1,
		},
		Seq:      1,
		StoredAt: 1 << 40,
		Answer:   []byte(`{"b":2.0, "a":"\\x00"}`),
		Private:  []byte("\x00\xff"),
	}
	appendAll(t, s, want)
	if got := rt.Must(s.Latest(t.Context(), want.Kind, want.ID)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if _, err := s.Latest(t.Context(), want.Kind, "A'1"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("an id in another case: %v", err)
	}
	if _, err := s.Latest(t.Context(), record.KindProduct, want.ID); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("another kind: %v", err)
	}
}

func TestVersionsAndRevocations(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		appendAll(t, s,
			entry(record.KindCredential, "1", "first"),
			entry(record.KindProduct, "1", "product"),
			entry(record.KindRevocation, "credential/1", "revocation"),
			entry(record.KindCredential, "1", "second"))

		visits(t, s.History, "first", "product", "revocation", "second")
		visits(t, s.Current, "product", "second")
		visits(t, func(ctx context.Context, visit func(store.Entry) error) error {
			return s.HistoryOf(ctx, record.KindCredential, "1", visit)
		}, "first", "revocation", "second")

		credential := rt.Must(s.Latest(t.Context(), record.KindCredential, "1"))
		if string(credential.Answer) != "second" || string(credential.Revocation) != "revocation" {
			t.Errorf("got %+v", credential)
		}
		if product := rt.Must(s.Latest(t.Context(), record.KindProduct, "1")); product.Revocation != nil {
			t.Error("the revocation reached a record of another kind")
		}
	})
}

func TestRankAndThenOrderDecideAClaim(t *testing.T) {
	attestation := func(id, claim string, rank int64) store.Entry {
		e := entry(record.KindAttestation, id, id)
		e.ClaimHash = claim
		e.Rank = rank
		return e
	}
	eachStore(t, func(t *testing.T, s *store.Store) {
		appendAll(t, s, attestation("tied", "c", 5), attestation("decides", "c", 5), attestation("older", "c", 4),
			attestation("of another claim", "d", 9), attestation("of no claim", "", 9))

		if got := rt.Must(s.LatestClaim(t.Context(), "c")); got.ID != "decides" {
			t.Errorf("got %s", got.ID)
		}
		if _, err := s.LatestClaim(t.Context(), ""); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("the empty hash: %v", err)
		}
		visits(t, func(ctx context.Context, visit func(store.Entry) error) error {
			return s.Attestations(ctx, "c", visit)
		}, "older", "tied", "decides")
	})
}

func TestAWriteIsUnseenUntilItSucceeds(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		failure := errors.New("failure")
		err := s.Write(t.Context(), func(tx *store.Tx) error {
			if err := tx.Append(t.Context(), entry(record.KindProduct, "1", "dropped")); err != nil {
				return err
			}
			visits(t, tx.History, "dropped")
			visits(t, s.History)
			return failure
		})
		if !errors.Is(err, failure) {
			t.Fatal(err)
		}
		appendAll(t, s, entry(record.KindProduct, "2", "kept"))
		visits(t, s.History, "kept")
		if seq := rt.Must(s.Latest(t.Context(), record.KindProduct, "2")).Seq; seq != 1 {
			t.Errorf("the failed write left a gap before entry %d", seq)
		}
	})
}

func TestConcurrentWritersTakeTurns(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) { testConcurrentWriters(t, openerOf(t, place)) })
}

// testConcurrentWriters has each write store the last number that it saw, which shows any write that it missed.
func testConcurrentWriters(t *testing.T, open opener) {
	const writers, writesEach = 5, 4
	var group errgroup.Group
	for range writers {
		s := open()
		for range writesEach {
			group.Go(func() error {
				return s.Write(t.Context(), func(tx *store.Tx) error {
					last, err := tx.LastSeq(t.Context())
					if err != nil {
						return err
					}
					return tx.Append(t.Context(), entry(record.KindProduct, "p", strconv.FormatInt(last, 10)))
				})
			})
		}
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	var want []string
	for n := range writers * writesEach {
		want = append(want, strconv.Itoa(n))
	}
	visits(t, open().History, want...)
}

func TestTheLifeOfASigningKey(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		second := npcwire.Key{ID: "second", Endorsement: &npcwire.Signature{KeyID: "first", Value: "signature"}}
		addSecond := func(tx *store.Tx) error { return tx.AddSigningKey(ctx, npcwire.Records, second) }
		disownFirst := func(tx *store.Tx) error { return tx.DisownSigningKey(ctx, "first") }

		write(t, s, func(tx *store.Tx) error { return tx.AddSigningKey(ctx, npcwire.Records, npcwire.Key{ID: "first"}) })
		if s.Write(ctx, addSecond) == nil {
			t.Error("one purpose has two active keys")
		}
		if err := s.Write(ctx, disownFirst); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("disowning an active key: %v", err)
		}
		write(t, s, func(tx *store.Tx) error { return tx.RetireSigningKey(ctx, "first", "today") })
		write(t, s, addSecond)
		write(t, s, disownFirst)

		keys := rt.Must(s.SigningKeys(ctx))
		if len(keys) != 2 || keys[0].State() != "disowned" || *keys[1].Endorsement != *second.Endorsement {
			t.Errorf("got %+v", keys)
		}
		if id := rt.Must(s.ActiveKeyID(ctx, npcwire.Records)); id != "second" {
			t.Errorf("the active key is %s", id)
		}
	})
}

func TestAdmitKnowsOnlyActiveAPIKeys(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		key := store.APIKey{ID: "key_1", Role: "issuer", RateLimit: 7}
		admits := func(hash string, want store.APIKey) {
			t.Helper()
			if caller, signerID, err := s.Admit(ctx, hash); err != nil || caller != want || signerID != "signer" {
				t.Errorf("%s: got %+v, %q, %v", hash, caller, signerID, err)
			}
		}
		write(t, s, func(tx *store.Tx) error { return tx.AddSigningKey(ctx, npcwire.Responses, npcwire.Key{ID: "signer"}) })
		write(t, s, func(tx *store.Tx) error { return tx.AddAPIKey(ctx, "hash", key) })
		admits("hash", key)
		admits("another hash", store.APIKey{})

		for _, at := range []string{"first time", "second time"} {
			write(t, s, func(tx *store.Tx) error { return tx.RevokeAPIKey(ctx, key.ID, at) })
		}
		admits("hash", store.APIKey{})
		if keys := rt.Must(s.APIKeys(ctx)); len(keys) != 1 || keys[0].RevokedAt != "first time" {
			t.Errorf("got %+v", keys)
		}
	})
}

func TestAnIssuanceBelongsToOneAPIKey(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		want := store.Issuance{APIKeyID: "key_1", KeyHash: "k", RequestHash: "r", Receipt: []byte("{}")}
		write(t, s, func(tx *store.Tx) error { return tx.AddIssuance(t.Context(), want) })
		if got := rt.Must(s.Issuance(t.Context(), "key_1", "k")); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
		if _, err := s.Issuance(t.Context(), "key_2", "k"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("another API key: %v", err)
		}
	})
}

func TestOnlyAnInitializedDatabaseIsARegistry(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		if _, err := s.IsDemo(t.Context()); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("got %v", err)
		}
		write(t, s, func(tx *store.Tx) error { return tx.Initialize(t.Context(), true) })
		if !rt.Must(s.IsDemo(t.Context())) {
			t.Error("the mark of a demonstration was lost")
		}
	})
}

func TestWritersTakeTurnsUnderAnyDefaultIsolation(t *testing.T) {
	for _, level := range []string{"repeatable read", "serializable"} {
		t.Run(level, func(t *testing.T) {
			testConcurrentWriters(t, openerOf(t, rt.WithSetting(rt.Postgres(t), "default_transaction_isolation", level)))
		})
	}
}

func TestBehindPgBouncer(t *testing.T) {
	t.Run("concurrent writers", func(t *testing.T) { testConcurrentWriters(t, openerOf(t, rt.PgBouncer(t))) })

	// An operator may have named one of pgx's own modes for poolers in the URL.
	for _, mode := range []string{"exec", "simple_protocol"} {
		t.Run(mode, func(t *testing.T) {
			testEntryComesBack(t, openerOf(t, rt.WithSetting(rt.PgBouncer(t), "default_query_exec_mode", mode))())
		})
	}
}
