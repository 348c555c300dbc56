package message

import "cmp"

// Pipeline returns a printer that formats on another core while the caller goes on reading. It may write at any time
// until Flush, which must therefore be called even after a failure.
func Pipeline(printer Printer) Printer { return &pipeline{printer: printer} }

type pipeline struct {
	printer           Printer
	filling, printing batch
	printed           chan error // nil unless a batch is being printed
	err               error
}

// batch is copies of messages, whose bytes are all in text.
type batch struct {
	messages []Message
	text     []byte
}

const batchBytes = 1 << 20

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
	p.wait()
	p.printing, p.filling = p.filling, batch{p.printing.messages[:0], p.printing.text[:0]}
	printed, messages := make(chan error, 1), p.printing.messages
	p.printed = printed
	go func() {
		var err error
		for i := 0; i < len(messages) && err == nil; i++ {
			err = p.printer.Print(&messages[i])
		}
		printed <- err
	}()
}

func (p *pipeline) wait() {
	if p.printed != nil {
		p.err, p.printed = cmp.Or(p.err, <-p.printed), nil
	}
}

func (p *pipeline) Flush() error {
	p.handOver()
	p.wait()
	return cmp.Or(p.err, p.printer.Flush())
}
