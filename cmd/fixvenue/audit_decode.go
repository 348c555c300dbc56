package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"fixvenue/internal/audit/memberlog"
	"fixvenue/internal/audit/message"
)

func init() { auditCommands = append(auditCommands, decodeCommand) }

func decodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decode FILE",
		Short: "Read a member's own FIX log, with the names of fields and values",
		Long: `Read a member's own FIX log, or with "-" the standard input. Fields may be separated by SOH, | or ^A, and lines may
begin with a time or anything else. Passwords are masked. Times are each message's SendingTime.
Every line that is not a sound message is reported by number, and a damaged message makes the exit status 1.`,
		Example: `  fixvenue audit decode FIX.4.4-BROKER1-VENUE.messages.log
  fixvenue audit decode member.log --clordid A-1001 --format csv > order.csv`,
		Args: needs(1, "the file to read"),
	}
	words, times, format := addMessageFilter(cmd), addTimes(cmd), addFormat(cmd, message.Formats...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		span, badTime := times.span()
		filter, err := words.Filter()
		if err := cmp.Or(badTime, err); err != nil {
			return err
		}
		log, err := openMemberLog(cmd, args[0])
		if err != nil {
			return err
		}
		defer log.close()
		style := message.Style{Format: format.Format, Zone: span.Zone, MemberLog: true, Terminal: isTerminal(cmd.OutOrStdout())}
		printer := style.Pipeline(cmd.OutOrStdout())
		read, found := 0, 0
		err = memberlog.Read(cmd.Context(), log, func(m *message.Message) error {
			if read++; !span.Has(m.Time) || !filter.Picks(m) {
				return nil
			}
			found++
			return printer.Print(m)
		}, log.report)
		if err := cmp.Or(err, printer.Flush()); err != nil {
			return quietly(err)
		}
		if read == 0 {
			return memberlog.ErrNoMessages
		}
		if found < read {
			remark(cmd, "Found %d of the file's %s: those %s.", found, countOf(read, "message"), strings.Join(append(filter.Phrases(), span.String()), ", "))
		}
		return log.verdict()
	}
	return cmd
}

// memberLog is a member's log that is being read. It shows its progress, and counts its damage.
type memberLog struct {
	io.Reader
	cmd        *cobra.Command
	name       string
	file       *os.File // nil for the standard input
	progress   *progress
	read, size int64
	damaged    int
}

func openMemberLog(cmd *cobra.Command, path string) (*memberLog, error) {
	log := &memberLog{Reader: cmd.InOrStdin(), cmd: cmd, name: "the input", progress: newProgress(cmd)}
	if path == "-" {
		return log, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil {
		log.size = info.Size()
	}
	log.Reader, log.file, log.name = file, file, path
	return log, nil
}

func (l *memberLog) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	l.read += int64(n)
	l.progress.show("Reading the file", l.read, l.size)
	return n, err
}

func (l *memberLog) Seek(offset int64, whence int) (at int64, err error) {
	if l.read, err = l.file.Seek(offset, whence); err != nil {
		return 0, fmt.Errorf("%s must be read twice, so save it as a file first", l.name)
	}
	return l.read, nil
}

func (l *memberLog) report(problem memberlog.Problem) {
	if problem.Damaged {
		l.damaged++
	}
	remark(l.cmd, "%s", problem)
}

func (l *memberLog) verdict() error {
	if l.damaged > 0 {
		return fmt.Errorf("%s has %s, at the lines given above", l.name, countOf(l.damaged, "damaged message"))
	}
	return nil
}

func (l *memberLog) close() {
	l.progress.clear()
	_ = l.file.Close() // it was only read
}
