package message

import (
	"bytes"
	"cmp"
	"io"
	"runtime"

	"fixvenue/internal/audit/sheet"
)

// Pipeline returns a printer that formats on other cores while the caller goes on reading. It may write at any time
// until Flush, which must therefore be called even after a failure.
func (s Style) Pipeline(out io.Writer) Printer {
	p := &pipeline{out: out, lanes: make([]lane, min(runtime.GOMAXPROCS(0)+1, maxLanes))}
	if s.Format == sheet.Table {
		p.lanes = p.lanes[:1] // each row depends on the widths of those before it
	}
	for i := range p.lanes {
		l := &p.lanes[i]
		if l.printer = s.Printer(&l.text); i > 0 {
			_ = l.printer.Flush() // to a buffer
			l.text.Reset()        // one heading is enough
		}
	}
	return p
}

const (
	maxLanes   = 4
	batchBytes = 128 << 10
)

// pipeline gives batches to its lanes in turn. Each writes once the one before it has.
type pipeline struct {
	out     io.Writer
	lanes   []lane
	next    int
	filling batch
	last    *job
	err     error
}

type lane struct {
	printer Printer
	text    bytes.Buffer
	batch   batch
	job     *job
}

// job is a batch on its way out. Its error is that of any batch up to it.
type job struct {
	done chan struct{}
	err  error
}

func (j *job) wait() error {
	if j == nil {
		return nil
	}
	<-j.done
	return j.err
}

// batch is copies of messages, whose bytes are all in text.
type batch struct {
	messages []Message
	text     []byte
}

func (p *pipeline) Print(m *Message) error {
	b := &p.filling
	b.messages = append(b.messages, *m)
	kept := &b.messages[len(b.messages)-1]
	for _, part := range [...]*[]byte{&kept.Session, &kept.Raw, &kept.Prefix} {
		b.text = append(b.text, *part...)
		*part = b.text[len(b.text)-len(*part):]
	}
	if len(b.text) >= batchBytes {
		p.handOver()
	}
	return p.err
}

func (p *pipeline) handOver() {
	l, before, j := &p.lanes[p.next], p.last, &job{done: make(chan struct{})}
	p.err = l.job.wait()
	l.batch, p.filling = p.filling, batch{l.batch.messages[:0], l.batch.text[:0]}
	l.job, p.last, p.next = j, j, (p.next+1)%len(p.lanes)
	go func() {
		defer close(j.done)
		for i := range l.batch.messages {
			_ = l.printer.Print(&l.batch.messages[i]) // Flush reports a failure
		}
		if j.err = cmp.Or(l.printer.Flush(), before.wait()); j.err == nil {
			_, j.err = l.text.WriteTo(p.out)
		}
	}()
}

func (p *pipeline) Flush() error {
	p.handOver()
	return p.last.wait()
}
