package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

func TestOperatingARegistry(t *testing.T) {
	binary := testkit.Binary(t)
	t.Run("move beside a server", func(t *testing.T) { testMoveBesideServer(t, operator{t, binary, rt.SQLite(t)}) })
	t.Run("erase beside a server", func(t *testing.T) { testEraseBesideServer(t, operator{t, binary, rt.SQLite(t)}) })
	t.Run("killed move", func(t *testing.T) { testKilledMove(t, operator{t, binary, rt.SQLite(t)}) })
	t.Run("killed backup and restore", func(t *testing.T) {
		rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
			testKilledBackupAndRestore(t, operator{t, binary, place})
		})
	})
}

func testMoveBesideServer(t *testing.T, o operator) {
	o.run(rt.Records, "import", "-")
	apiKey := o.apiKey("issuer")
	url := o.start().awaitURL()
	client := newClient(url, apiKey, nil)
	before := stands(t, client, "c-1", npc.InForce)
	receipt := issue(url, apiKey, "before the move")
	log := o.run("", "log", "show")

	o.run("", "move", "--to", rt.Postgres(t).Database)
	if got := o.run("", "log", "show"); got != log {
		t.Errorf("the log was\n%s\nand is\n%s", log, got)
	}
	o.run("", "revoke", "credential", "c-1")
	if answer, err := client.Ask(t.Context(), npc.Question{Kind: npc.Credential, Subject: "c-1"}); err == nil {
		t.Errorf("the old file answers %+v", answer)
	}
	if issue(url, apiKey, "after the move") != "" {
		t.Error("the old file took a write")
	}

	url = o.start().awaitURL()
	if after := stands(t, newClient(url, apiKey, nil), "c-1", npc.Withdrawn); after.KeyID != before.KeyID {
		t.Errorf("the key was %s and is %s", before.KeyID, after.KeyID)
	}
	if again := issue(url, apiKey, "before the move"); again != receipt || again == "" {
		t.Errorf("the receipt was %q and is %q", receipt, again)
	}
}

func testEraseBesideServer(t *testing.T, o operator) {
	server := o.start()
	url := server.awaitURL()
	o.run(rt.Records, "import", "-")
	client := newClient(url, o.apiKey("verifier"), nil)
	stands(t, client, "c-1", npc.InForce)
	if rt.FilesWith(t, o.place.Data, "Private Holder") == nil {
		t.Fatal("the name is not in the files, so this test shows nothing")
	}

	o.run("", "erase", "credential", "c-1")
	o.run(rt.Records, "import", "-")
	stands(t, client, "c-1", npc.Unknown)
	server.kill()
	if files := rt.FilesWith(t, o.place.Data, "Private Holder"); files != nil {
		t.Errorf("the name is in %s", files)
	}
	o.run("", "audit")
}

func manyCredentials(count int) string {
	var file strings.Builder
	file.WriteString("kind,id,status,title,issuer,issued_at\n")
	for i := range count {
		fmt.Fprintf(&file, "credential,c-%d,valid,Welding,Example Institute,2020-01-05\n", i)
	}
	return file.String()
}

// killEverLater runs a command again and again, and kills it later each time, until check says that its work is done.
func (o operator) killEverLater(check func() (isDone bool), args ...string) {
	for delay := 10 * time.Millisecond; delay < time.Minute; delay += delay / 2 {
		command := o.command(args...)
		if err := command.Start(); err != nil {
			o.t.Fatal(err)
		}
		timer := time.AfterFunc(delay, func() { _ = command.Process.Kill() }) // it may have ended already
		_ = command.Wait()                                                    // check looks at what it left
		timer.Stop()
		if check() {
			return
		}
	}
	o.t.Fatalf("%s never finished", args)
}

// exportsAllOr reports whether the registry exports want. If it does not, it must fail with an error that has refusal.
func (o operator) exportsAllOr(want, refusal string) bool {
	output, err := o.command("export").CombinedOutput()
	got := strings.TrimSpace(string(output))
	if got != want && (err == nil || !strings.Contains(got, refusal)) {
		o.t.Fatalf("the export has %d bytes of %d: %.300s", len(got), len(want), got)
	}
	return err == nil
}

func testKilledMove(t *testing.T, o operator) {
	o.run(manyCredentials(1000), "import", "-")
	want := o.run("", "export")
	target := o
	target.place.Database = rt.Postgres(t).Database
	o.killEverLater(func() bool {
		o.exportsAllOr(want, "running it again")
		return target.exportsAllOr(want, "there is no registry")
	}, "move", "--to", target.place.Database)

	o.run("", "move", "--to", target.place.Database)
	o.run("", "revoke", "credential", "c-1")
	if listed := target.run("", "list", "credential", "c-1"); !strings.Contains(listed, "revoked") {
		t.Errorf("got %s", listed)
	}
}

func testKilledBackupAndRestore(t *testing.T, o operator) {
	source := operator{t, o.binary, rt.SQLite(t)}
	source.run(manyCredentials(1000), "import", "-")
	want := source.run("", "export")

	// The first file that appears must be whole, or the restore fails.
	path := filepath.Join(t.TempDir(), "backup")
	source.killEverLater(func() bool { return rt.Must(filepath.Glob(path)) != nil }, "backup", path)
	o.killEverLater(func() bool { return o.exportsAllOr(want, "there is no registry") }, "restore", path)
	o.run("", "revoke", "credential", "c-1")
	o.run("", "audit")
}
