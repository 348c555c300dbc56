package crash

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"fixvenue/internal/sandbox"
)

func TestATornTailIsRepaired(t *testing.T) {
	for name, filler := range map[string]byte{"cut": 0, "garbage": 0xa5} {
		t.Run(name, func(t *testing.T) {
			r := newTradingRig(t, sandbox.Options{})
			r.await(r.crowd.Settle)

			// What is written from now on is the engine's clock, which no member sees, so it can pass for a write that
			// never finished.
			const someCommit = 32
			seen := len(r.written())
			for len(r.written()) < seen+someCommit {
				r.must(r.ctx.Err())
				time.Sleep(50 * time.Millisecond)
			}
			r.must(r.process.Kill())
			unseen := len(r.written()) - seen
			r.overwrite(seen+unseen/2, bytes.Repeat([]byte{filler}, unseen))

			r.up()
			r.audit()
		})
	}
}

func TestDamageBeforeTheTailStopsTheNode(t *testing.T) {
	r := newTradingRig(t, sandbox.Options{})
	r.await(r.crowd.Settle)
	r.must(r.process.Kill())
	data := r.written()
	flipped := bytes.Index(data, []byte("\x0135=D\x01"))
	r.overwrite(flipped, []byte{^data[flipped]})

	damaged := r.start()
	r.expectExit(damaged, 1, r.segment()+" is damaged at byte ")
	named, err := strconv.Atoi(regexp.MustCompile(`at byte (\d+)`).FindStringSubmatch(damaged.Output())[1])
	r.must(err)
	// The byte that is named starts a frame, whose header ends with the size of the record.
	if size := int(data[named+4]) | int(data[named+5])<<8 | int(data[named+6])<<16; flipped < named || flipped >= named+8+size {
		t.Errorf("byte %d was flipped, but the record of %d bytes at %d was blamed", flipped, size, named)
	}

	// The refusal must have left everything as it was, for an operator with a backup.
	r.overwrite(flipped, data[flipped:][:1])
	r.up()
	r.audit()
}

// segment is the log's first file, which these runs are too short to fill.
func (r *rig) segment() string { return filepath.Join(r.venue.LogDir(), "0000000001.wal") }

// written returns the segment without the zeros that it was allocated with.
func (r *rig) written() []byte {
	r.Helper()
	file, err := os.Open(r.segment())
	r.must(err)
	defer func() { r.must(file.Close()) }()
	var data bytes.Buffer
	for zeros := make([]byte, 64<<10); !bytes.HasSuffix(data.Bytes(), zeros); {
		_, err := io.CopyN(&data, file, int64(len(zeros)))
		r.must(err)
	}
	return bytes.TrimRight(data.Bytes(), "\x00")
}

func (r *rig) overwrite(offset int, data []byte) {
	r.Helper()
	file, err := os.OpenFile(r.segment(), os.O_WRONLY, 0)
	r.must(err)
	_, err = file.WriteAt(data, int64(offset))
	r.must(err)
	r.must(file.Close())
}
