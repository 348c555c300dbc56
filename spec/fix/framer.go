package fix

// Framer is Frame for a stream, at a cost that is linear in its length however it is cut into reads.
// The zero value is ready to use.
type Framer struct {
	// Patient waits for the end of bytes that have no envelope, so that Mask is never given half of a password.
	Patient bool

	due int // the length at which the unfinished message is next searched
}

// searchShare is the fraction by which an unfinished message must grow before it is searched again for a wrong
// BodyLength. No byte is then read more than about this many times.
const searchShare = 128

// Frame is given what has arrived and is not yet framed. A good message at the start of buf is found as soon as its
// last byte has come. The end of long garbage may be found a little later.
func (f *Framer) Frame(buf []byte) (n int, err error) {
	if len(buf) < f.due {
		return 0, nil
	}
	n, err = frame(buf, !f.Patient)
	if f.due = 0; n == 0 {
		f.due = min(len(buf)+1+len(buf)/searchShare, MaxMessage)
		if e, _ := readEnvelope(buf); e.size() > len(buf) {
			f.due = min(f.due, e.size())
		}
	}
	return n, err
}
