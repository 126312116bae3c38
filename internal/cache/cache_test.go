package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func open(t *testing.T, limit int64) *Store {
	t.Helper()
	store, err := Open(t.TempDir(), limit)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestDamagedEntryIsAMissAndCanBeReplaced(t *testing.T) {
	store := open(t, DefaultLimit)
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.SliceOf(rapid.Byte()).Draw(t, "value")
		store.Put("key", value)
		if got, ok := store.Get("key"); !ok || !bytes.Equal(got, value) {
			t.Fatalf("got %v, %v", got, ok)
		}
		entry, _ := os.ReadFile(store.path("key"))
		at := rapid.IntRange(0, len(entry)-1).Draw(t, "at")
		if rapid.Bool().Draw(t, "truncate") {
			entry = entry[:at]
		} else {
			entry[at] ^= 1
		}
		if err := os.WriteFile(store.path("key"), entry, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, ok := store.Get("key"); ok {
			t.Fatal("a damaged entry was returned")
		}
	})
}

func TestAnotherBuildMisses(t *testing.T) {
	store := open(t, DefaultLimit)
	store.Put("key", []byte("value"))
	store.build = "another"
	if _, ok := store.Get("key"); ok {
		t.Error("got another build's entry")
	}
}

func TestSizeIsBounded(t *testing.T) {
	store := open(t, shards*blockSize)
	for i := range 3 * shards {
		store.Put(strconv.Itoa(i), []byte("value"))
	}
	files, _ := filepath.Glob(filepath.Join(store.dir, "*", "*"))
	if len(files) > shards || len(files) < shards/2 {
		t.Errorf("%d entries are left, with room for %d", len(files), shards)
	}
}

func TestConcurrentWritersNeverYieldAMixture(t *testing.T) {
	store := open(t, DefaultLimit)
	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			for range 50 {
				store.Put("key", bytes.Repeat([]byte{byte(writer)}, 10000*(writer+1)))
				got, ok := store.Get("key")
				if ok && bytes.Count(got, got[:1]) != 10000*(int(got[0])+1) {
					t.Error("got a value that nobody wrote")
				}
			}
		})
	}
	group.Wait()
}
