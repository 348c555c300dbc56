package acceptance

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

// script is one .def file.
type script struct {
	name    string
	dialect fix.Dialect
	steps   []step
}

// step is one line: I sends a message, E expects one, i connects or disconnects, and e expects a disconnect.
type step struct {
	number     int
	verb, text string
	connection string // its number in the script, if it has several
	compID     string
}

var stepForm = regexp.MustCompile(`^([IEie])(?:(\d),)?(.+)$`)

// parse gives the script sessions of its own. It assumes a server that starts from 1 whenever its one connection
// is made again, so each of those gets a new session.
func (s *script) parse(text string, cast *cast) error {
	var compID string
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parts := stepForm.FindStringSubmatch(line)
		if parts == nil {
			return fmt.Errorf("line %d is not a step: %q", i+1, line)
		}
		if compID == "" || line == "iCONNECT" {
			compID = cast.add(s.dialect)
		}
		s.steps = append(s.steps, step{number: i + 1, verb: parts[1], connection: parts[2], text: adapt(parts[3], compID), compID: compID})
	}
	return nil
}

// play returns the first way in which the venue departs from the script.
func (s script) play(v *fixtest.Venue) error {
	members := map[string]*fixtest.Member{}
	for _, step := range s.steps {
		var err error
		switch m := members[step.connection]; {
		case step.verb == "I":
			_ = m.Write(outgoing(step.text)) // the venue may have closed already; the next expectation judges that
		case step.verb == "E":
			err = expect(m, pattern(fixtest.Message(step.text)))
		case step.verb == "e":
			err = expectClose(m)
		case step.text == "CONNECT":
			m = v.Member(step.compID)
			m.Connect()
			members[step.connection] = m
		default:
			m.Drop()
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", step.number, err)
		}
	}
	return nil
}

// silence is how long a script waits for a message. Some of the inapplicable ones wait it out.
const silence = 15 * time.Second

func read(m *fixtest.Member) (fixtest.Message, error) {
	giveUp := time.AfterFunc(silence, func() { _ = m.CloseWrite() })
	msg, err := m.Read()
	if !giveUp.Stop() {
		return nil, errors.New("silence")
	}
	return msg, err
}

func expect(m *fixtest.Member, want expectation) error {
	msg, err := read(m)
	if err == nil {
		err = msg.Match(want.has + want.lacks)
	}
	if err != nil {
		return fmt.Errorf("%s does not come: %w", want.has, err)
	}
	return nil
}

// expectClose lets by the Logout that explains a refused Logon. It is outside the session's numbering, so it does
// not do the harm for which the scripts want silence.
func expectClose(m *fixtest.Member) error {
	msg, err := read(m)
	if err == nil && len(m.Received) == 1 && msg.Match(`35=5 34=1 58~"Logon refused"`) == nil {
		msg, err = read(m)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return errors.Join(fmt.Errorf("want a disconnect, got %q", msg), err)
}
