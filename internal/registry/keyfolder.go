package registry

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/safefile"
)

// ErrKeyMissing means that the database names a current key whose private half is not in the data folder.
var ErrKeyMissing = errors.New("the current key is not in the key folder")

// maxKeyFile is far more bytes than an Ed25519 key needs.
const maxKeyFile = 4 << 10

// A keyFolder holds private keys, one PKCS #8 file each, named by key id. The
// database says which are in service.
type keyFolder struct {
	path string

	mu sync.Mutex
	// loaded has one key for each purpose, so a retired key leaves memory too.
	loaded map[npcwire.Purpose]npcwire.Signer
}

func newKeyFolder(path string) *keyFolder {
	return &keyFolder{path: path, loaded: map[npcwire.Purpose]npcwire.Signer{}}
}

// file returns the path of a key. The id comes from the database, and must not lead out of the folder.
func (f *keyFolder) file(id string) string { return filepath.Join(f.path, filepath.Base(id)+".pem") }

// generate makes a key. Its file is on disk when generate returns, so the database never names a key that is lost.
func (f *keyFolder) generate(purpose npcwire.Purpose, createdAt string) (npcwire.Key, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return npcwire.Key{}, err
	}
	key := npcwire.Key{
		ID:        npcwire.KeyID(purpose, public),
		PublicKey: npcwire.FormatPublicKey(public),
		Algorithm: npcwire.Algorithm,
		Status:    npcwire.KeyActive,
		CreatedAt: createdAt,
	}
	return key, f.save(key.ID, private)
}

// save writes a key's file. An id is a hash of its key, so a file of that name holds the same key or is damaged.
func (f *keyFolder) save(id string, private ed25519.PrivateKey) error {
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return err
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	return safefile.Write(f.file(id), text, safefile.WriteOptions{Private: true, Overwrite: true})
}

// signer returns the private key with an id.
func (f *keyFolder) signer(purpose npcwire.Purpose, id string) (npcwire.Signer, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if signer := f.loaded[purpose]; signer.ID == id {
		return signer, nil
	}
	private, err := readPrivateKey(f.file(id))
	if errors.Is(err, fs.ErrNotExist) {
		return npcwire.Signer{}, fmt.Errorf("%w (%w)", ErrKeyMissing, err)
	} else if err != nil {
		return npcwire.Signer{}, err
	}
	if npcwire.KeyID(purpose, private.Public().(ed25519.PublicKey)) != id {
		const problem = "holds another key than its name says; restore it from a backup"
		return npcwire.Signer{}, fmt.Errorf("%s %s", f.file(id), problem)
	}
	f.loaded[purpose] = npcwire.Signer{ID: id, Key: private}
	return f.loaded[purpose], nil
}

func readPrivateKey(path string) (ed25519.PrivateKey, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil, fmt.Errorf("other users can reach the private key %s; run chmod 600 on it", path)
	}
	text, err := safefile.Read(path, maxKeyFile)
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(text); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // nil after an error
		if private, ok := parsed.(ed25519.PrivateKey); ok {
			return private, nil
		}
	}
	return nil, fmt.Errorf("%s is not an Ed25519 private key; restore it from a backup", path)
}

func (f *keyFolder) holds(id string) bool {
	_, err := os.Lstat(f.file(id))
	return err == nil
}

func (f *keyFolder) holdsAny() bool {
	files, _ := os.ReadDir(f.path) // a folder that cannot be read gives no key
	return slices.ContainsFunc(files, func(file fs.DirEntry) bool { return filepath.Ext(file.Name()) == ".pem" })
}

// destroy removes a key's file, if it is still there.
func (f *keyFolder) destroy(id string) error {
	if err := os.Remove(f.file(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
