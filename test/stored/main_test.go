// Package stored shows that this release opens what an earlier one stored. testdata/venue.tar.zst has a small venue's
// embedded log, with a closed file and its index, and an archive. A released sample must go on opening, so keep a
// copy of it under test before you make one in a new format:
//
//	go test ./test/stored -regenerate
package stored

import (
	"archive/tar"
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
)

var (
	binary     sandbox.Binary
	regenerate = flag.Bool("regenerate", false, "write "+fixture+" again, with this release")
)

func TestMain(m *testing.M) { sandbox.Main(m, &binary) }

const fixture = "testdata/venue.tar.zst"

// The fixture's files, beside those of a data_dir.
const (
	memberFile = "alice.json"
	digestFile = "digest.txt"
	keyFile    = "archive.key.pub"
)

const (
	shards = 2
	yaml   = `
shards: 2
snapshot_every: 100
instruments:
  - {symbol: X, tick: 1, lot: 1, shard: 0, collar: 50%, reference_price: 100, max_quantity: 1000, max_value: 1000000}
  - {symbol: HALTED, tick: 1, lot: 1, shard: 0}
  - {symbol: MOVED, tick: 1, lot: 1, shard: 0, auto_halt: {move: 10%}}
  - {symbol: Y, tick: 0.01, lot: 0.1, shard: 1}
sessions:
  - {comp_id: ALICE, firm: ACME, version: FIX.4.4}
  - {comp_id: BOB, version: FIX.4.2, self_trade: cancel_oldest, max_open_orders: 50}
  - {comp_id: CAROL, version: FIX.5.0SP2, cancel_on_disconnect: true, disconnect_grace: 1h}
  - {comp_id: KILLED, version: FIX.4.4}
  - {comp_id: COPY, firm: ACME, version: FIX.4.4, role: drop_copy}
`
)

// memory is what a member's engine keeps.
type memory struct {
	NextOut, NextIn uint64
	Reports         []fixtest.Message
}

// rig is a venue in this process, and the real binary as its operator's tool.
type rig struct {
	*testing.T
	*fixtest.Venue
}

func newRig(t *testing.T) rig {
	t.Helper()
	r := rig{t, fixtest.New(t, yaml)}
	r.must(os.WriteFile(r.Config.Source, []byte("comp_id: VENUE\n"+yaml), 0o600))
	return r
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// fixvenue returns the output of a subcommand, which must succeed.
func (r rig) fixvenue(args ...string) string {
	r.Helper()
	p, err := binary.Start(&sandbox.Venue{Dir: filepath.Dir(r.Config.Source)}, append(args, "--config", r.Config.Source)...)
	r.must(err)
	defer func() { _ = p.Kill() }()
	r.must(p.Expect(r.Context(), 0))
	return p.Output()
}

func (r rig) pack(dir string) {
	var packed bytes.Buffer
	compressor, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	r.must(err)
	files := tar.NewWriter(compressor)
	r.must(errors.Join(files.AddFS(os.DirFS(dir)), files.Close(), compressor.Close()))
	r.must(os.WriteFile(fixture, packed.Bytes(), 0o600))
}

func (r rig) unpack(dir string) {
	packed, err := os.ReadFile(fixture)
	r.must(err)
	decompressor, err := zstd.NewReader(bytes.NewReader(packed))
	r.must(err)
	defer decompressor.Close()
	for files := tar.NewReader(decompressor); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		if r.must(err); header.Typeflag == tar.TypeReg && filepath.IsLocal(header.Name) {
			path := filepath.Join(dir, filepath.Clean(header.Name))
			content, err := io.ReadAll(files)
			r.must(errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)))
		}
	}
}
