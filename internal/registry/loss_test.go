package registry_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
)

// A scene is a registry with a history that can be damaged.
// After the six usual entries, 7 updates p-1, 8 attests the claim, 9 revokes c-1 and 10 revokes a-1.
type scene struct {
	t       *testing.T
	place   registry.Options
	running *registry.Registry
	// restore puts back the database from before entry 9.
	restore func()
}

func newScene(t *testing.T, place registry.Options) scene {
	r := rt.Open(t, place, rt.Records)
	mustImport(t, r, strings.Replace(rt.Records, "authentic", "counterfeit", 1))
	rt.Attest(t, r, "not_verified")
	restore := rt.SaveDatabase(t, place, "older")
	revoke(t, r, record.KindCredential, "c-1")
	revoke(t, r, record.KindAgent, "a-1")
	auditsClean(t, r)
	return scene{t: t, place: place, running: r, restore: restore}
}

func executing(statements string) func(scene) {
	return func(s scene) { rt.Exec(s.t, s.place, statements) }
}

func (s scene) forgetCheckpoint() {
	if err := os.RemoveAll(filepath.Join(s.place.Data, "checkpoints")); err != nil {
		s.t.Fatal(err)
	}
}

// fork makes another history of the same length, as a second registry with the same keys would.
func (s scene) fork() {
	file := rt.Must(s.running.CheckpointFile(s.t.Context()))
	kept := rt.Must(os.ReadFile(file))
	s.restore()
	s.forgetCheckpoint()
	other := rt.Open(s.t, s.place, "")
	revoke(s.t, other, record.KindCredential, "c-old")
	revoke(s.t, other, record.KindProduct, "p-1")
	if err := os.WriteFile(file, kept, 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func isMismatch(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, log.ErrMismatch) {
		t.Errorf("%s: got %v, and no mismatch", what, err)
	}
}

func TestLossesAndRewritesAreCaught(t *testing.T) {
	credential := logwire.Subject{Kind: "credential", ID: "c-1"}
	product := logwire.Subject{Kind: "product", ID: "p-1"}
	claim := logwire.Subject{Kind: "claim", ID: claimHash}
	for _, c := range []struct {
		name   string
		damage func(scene)
		// affected is a subject whose answer the damage would change.
		affected logwire.Subject
		// stopsAll means that no server starts and no write passes.
		stopsAll bool
	}{
		{"an older database", func(s scene) { s.restore() }, credential, true},
		{"a database from before the log", func(s scene) { rt.ForgetLog(s.t, s.place) }, credential, true},
		{"another history under the same key", scene.fork, credential, true},
		{"a lost last row", executing(`DELETE FROM entries WHERE seq = 10`), logwire.Subject{Kind: "agent", ID: "a-1"}, true},
		{"a lost middle row", executing(`DELETE FROM entries WHERE seq = 9`), credential, true},
		{"a lost update", executing(`DELETE FROM entries WHERE seq = 7`), product, true},
		{"a lost attestation", executing(`DELETE FROM entries WHERE seq = 8`), claim, true},
		{"a lost middle row, and the rest renumbered",
			executing(`DELETE FROM entries WHERE seq = 9; UPDATE entries SET seq = 9 WHERE seq = 10`), credential, true},
		{"an old version added again", executing(`INSERT INTO entries SELECT 11, kind, id, claim_hash, link, not_before,
			not_after, rank, stored_at, answer, private FROM entries WHERE seq = 5`), product, true},
		{"an old version in a new one's row",
			executing(`UPDATE entries SET answer = (SELECT answer FROM entries WHERE seq = 5) WHERE seq = 7`), product, false},
		{"a revocation turned to another record",
			executing(`UPDATE entries SET id = 'credential/other' WHERE seq = 9`), credential, false},
		{"a changed private name", executing(`UPDATE entries SET private = answer WHERE seq = 1`), credential, false},
		{"a changed rank", executing(`UPDATE entries SET rank = 0 WHERE seq = 8`), claim, false},
		{"a revocation lost from its subject's row",
			executing(`UPDATE log_subjects SET revocation_seq = 0 WHERE id = 'c-1'`), credential, false},
		{"a subject's row from before an update", func(s scene) {
			mustImport(s.t, s.running, strings.Replace(rt.Records, "authentic", "unknown", 1))
			rt.Exec(s.t, s.place, `DELETE FROM log_subjects WHERE id = 'p-1';
				INSERT INTO log_subjects SELECT * FROM older_log_subjects WHERE id = 'p-1'`)
		}, product, false},
		{"a lost subject", executing(`DELETE FROM log_subjects WHERE id = 'c-1'`), credential, false},
		{"a revocation blanked as if erased", func(s scene) {
			rt.Exec(s.t, s.place, `UPDATE entries SET answer = $1 WHERE seq = 9`, []byte("{}"))
		}, credential, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
				s := newScene(t, place)
				c.damage(s)
				restarted := rt.Open(t, place, "")
				for _, r := range []*registry.Registry{s.running, restarted} {
					_, err := r.Answer(t.Context(), registry.Question{Subject: c.affected})
					isMismatch(t, "a look-up", err)
				}
				if rt.Audit(t, restarted) == nil {
					t.Error("the audit found nothing")
				}
				if c.stopsAll {
					_, err := server.New(t.Context(), restarted, server.Options{})
					isMismatch(t, "serving", err)
					isMismatch(t, "an import", rt.Import(t, restarted, rt.Records).Err)
					_, err = restarted.Rotate(t.Context(), npcwire.Responses, true)
					isMismatch(t, "a rotation", err)
				}
			})
		})
	}
}

func TestAnUpdateCannotShedARevocationWhoseSubjectIsLost(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newScene(t, place)
		rt.Exec(t, place, `DELETE FROM log_subjects WHERE id = 'c-1'`)
		isMismatch(t, "an import", rt.Import(t, s.running, strings.Replace(rt.Records, "arc", "gas", 1)).Err)
	})
}

func TestAnExportWarnsOfALostRevocation(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newScene(t, place)
		var warning error
		s.running.Warn = func(err error) { warning = err }
		if err := s.running.Export(t.Context(), io.Discard); err != nil || warning != nil {
			t.Fatal(err, warning)
		}
		rt.Exec(t, place, `UPDATE entries SET id = 'credential/other' WHERE seq = 9`)
		if err := s.running.Export(t.Context(), io.Discard); err != nil {
			t.Fatal(err)
		}
		isMismatch(t, "an export", warning)
	})
}

func TestAuditChecksTheLogsOwnTables(t *testing.T) {
	for want, statement := range map[string]string{
		"does not point to the entries": `UPDATE log_subjects SET revocation_seq = 0 WHERE id = 'c-1'`,
		"references to entries":         `UPDATE log_subjects SET version_seq = 99 WHERE id = 'c-old'`,
		"not the entry that the log":    `UPDATE log_subjects SET secret = salt_key WHERE id = 'c-old'`,
		"a part of the tree is missing": `DELETE FROM log_chunks`,
		"keys are not those":            `UPDATE signing_keys SET disowned = TRUE WHERE seq = 1`,
		"not as the log has it":         `UPDATE signing_keys SET created_at = '2001-01-01' WHERE seq = 2`,
	} {
		rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
			s := newScene(t, place)
			rt.Exec(t, place, statement)
			if problems := strings.Join(rt.Audit(t, s.running), "\n"); !strings.Contains(problems, want) {
				t.Errorf("got %q, want %q", problems, want)
			}
		})
	}
}

func TestAuditNeedsNoPrivateKey(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newScene(t, place)
		if err := os.RemoveAll(filepath.Join(place.Data, "keys")); err != nil {
			t.Fatal(err)
		}
		auditor := rt.Open(t, place, "")
		auditsClean(t, auditor)
		s.restore()
		if problems := rt.Audit(t, auditor); len(problems) != 1 || !strings.Contains(problems[0], "older copy") {
			t.Errorf("got %q", problems)
		}
	})
}

// The registry cannot know of this loss once it has restarted. A client can.
func TestAnOlderWholeFolder(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newScene(t, place)
		seen := rt.Prove(t, s.running, "credential", "c-1").Checkpoint
		s.restore()
		s.forgetCheckpoint()
		isMismatch(t, "a server that kept running", s.running.CheckLog(t.Context()))

		restarted := rt.Open(t, place, "")
		if err := rt.Tree(t, restarted).Extends(seen); !errors.Is(err, logwire.ErrSmaller) {
			t.Errorf("at once: %v", err)
		}
		mustImport(t, restarted, manyCredentials())
		if err := rt.Tree(t, restarted).Extends(seen); !errors.Is(err, logwire.ErrFork) {
			t.Errorf("after more changes: %v", err)
		}
		isMismatch(t, "that server, after more changes", s.running.CheckLog(t.Context()))
	})
}

func TestAnIdleServerLearnsOfWhatACommandSigned(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		idle := rt.Open(t, place, rt.Records)
		restore := rt.SaveDatabase(t, place, "older")
		revoke(t, rt.Open(t, place, ""), record.KindCredential, "c-1")
		newest := rt.SaveDatabase(t, place, "newest")
		restore()
		time.Sleep(registry.Lease)
		_, err := idle.Lookup(t.Context(), record.KindCredential, "c-1")
		isMismatch(t, "a look-up", err)

		newest()
		rt.Says(t, idle, record.KindCredential, "c-1", `"revoked"`)
	})
}

func TestAFolderThatCannotBeWrittenKeepsTheCheckpointInMemory(t *testing.T) {
	place := rt.SQLite(t)
	file := rt.Must(rt.Open(t, place, rt.Records).CheckpointFile(t.Context()))
	// Permissions would not stop root, but a folder in the lock's place stops everyone.
	if err := errors.Join(os.Remove(file+".lock"), os.Mkdir(file+".lock", 0o700)); err != nil {
		t.Fatal(err)
	}
	var warnings []error
	place.Warn = func(warning error) { warnings = append(warnings, warning) }
	replica := rt.Open(t, place, "")
	restore := rt.SaveDatabase(t, place, "older")
	revoke(t, replica, record.KindCredential, "c-1")
	revoke(t, replica, record.KindAgent, "a-1")
	if len(warnings) != 1 || !errors.Is(warnings[0], registry.ErrNotKept) {
		t.Errorf("got the warnings %v", warnings)
	}
	restore()
	_, err := replica.Lookup(t.Context(), record.KindCredential, "c-1")
	isMismatch(t, "a look-up", err)
}

func TestANewLogIsTheWayOnAfterALoss(t *testing.T) {
	for name, damage := range map[string]func(scene){
		"an older database":              func(s scene) { s.restore() },
		"a database from before the log": func(s scene) { rt.ForgetLog(s.t, s.place) },
		"a lost middle row":              executing(`DELETE FROM entries WHERE seq = 9`),
		"a lost log":                     executing(`DELETE FROM log_head; DELETE FROM log_chunks`),
		"a database from before a rotation": func(s scene) {
			rt.Must(s.running.Rotate(s.t.Context(), npcwire.Checkpoints, false))
			s.restore()
		},
		"a damaged checkpoint": func(s scene) {
			if err := os.Truncate(rt.Must(s.running.CheckpointFile(s.t.Context())), 10); err != nil {
				s.t.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
				s := newScene(t, place)
				oldOrigin := rt.Log(t, s.running).Origin()
				damage(s)
				command := rt.Open(t, place, "")
				if command.CheckLog(t.Context()) == nil || command.RestartLog(t.Context(), " ") == nil {
					t.Error("the damage passed, or a new log needs no reason")
				}
				if err := command.RestartLog(t.Context(), "A disk failed."); err != nil {
					t.Fatal(err)
				}

				keys, _, _ := command.KeyList(t.Context())
				ended := keys.Log.Replaces
				if keys.Log.Origin == oldOrigin || len(ended) != 1 || ended[0].Origin != oldOrigin {
					t.Errorf("got %+v", keys.Log)
				}
				// A server that kept running goes on with the new log too.
				revoke(t, s.running, record.KindCredential, "c-1")
				if !rt.Prove(t, s.running, "credential", "c-1").Revoked {
					t.Error("the repeated revocation is not proved")
				}
				auditsClean(t, command)
			})
		})
	}
}

func TestTheDatabaseAloneCannotStartANewLogOrReturnToAnOldOne(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newScene(t, place)
		origin := rt.Log(t, s.running).Origin()
		s.restore()
		rt.Exec(t, place, `INSERT INTO log_endings VALUES (1, $1, '', '')`, origin)
		rt.Exec(t, place, `UPDATE log_head SET origin = $1`, origin[:len(origin)-16]+strings.Repeat("0", 16))
		isMismatch(t, "a renamed log", rt.Open(t, place, "").CheckLog(t.Context()))

		if err := s.running.RestartLog(t.Context(), "A test."); err != nil {
			t.Fatal(err)
		}
		s.restore()
		isMismatch(t, "the old log", rt.Open(t, place, "").CheckLog(t.Context()))
	})
}
