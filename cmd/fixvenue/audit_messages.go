package main

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"fixvenue/book"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/message"
)

func init() { auditCommands = append(auditCommands, messagesCommand) }

func messagesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "messages",
		Short: "Search every FIX message that the venue has received or sent",
		Long: `Search every FIX message that the venue has received or sent. A message must meet each flag, by any of its values.
A message's time is when the gateway read it from the socket, or encoded it for sending. Passwords are never stored.`,
		Example: `  fixvenue audit messages --firm ACME --from "2027-01-04 14:00" --to 14:05 --zone "New York"
  fixvenue audit messages --session BROKER1 --date yesterday --format csv > broker1.csv
  fixvenue audit messages --tag OrdStatus=Rejected --follow`,
		Args: needs(0, ""),
	}
	whose, words, format := addScope(cmd), addMessageFilter(cmd), addFormat(cmd, message.Formats...)
	var search audit.Search
	cmd.Flags().StringVar(&words.Direction, "direction", "", "`in` (to the venue) or out (from it)")
	cmd.Flags().BoolVarP(&search.Follow, "follow", "f", false, "wait for more, until interrupted; starts from now unless --from is given")
	cmd.Flags().BoolVar(&search.Backward, "newest", false, "newest first")
	cmd.Flags().IntVar(&search.Limit, "limit", 0, "stop after this `many`")
	return query(cmd, func(records audit.Records, _ []string) (err error) {
		filter, badWords := words.Filter()
		if search.Scope, err = whose.scope(); err != nil || badWords != nil {
			return cmp.Or(err, badWords)
		}
		search.Words = *words
		style := message.Style{Format: format.Format, Zone: search.Zone, Terminal: isTerminal(cmd.OutOrStdout())}
		if search.Follow {
			return follow(cmd, records, search, style.Printer(cmd.OutOrStdout()), filter.Phrases())
		}
		printer := style.Pipeline(cmd.OutOrStdout())
		tally, err := records.Messages(cmd.Context(), search, printer.Print)
		if err := cmp.Or(err, printer.Flush()); err != nil {
			return err
		}
		if tally.More {
			remark(cmd, "Stopped at --limit %d. There are more messages %s.", search.Limit, search.Describe(filter.Phrases()...))
			return nil
		}
		return account(cmd, records, search.Scope, tally.Found, "message", filter.Phrases()...)
	})
}

// follow prints messages as they come, and flushes them within a moment.
func follow(cmd *cobra.Command, records audit.Records, search audit.Search, printer message.Printer, conditions []string) error {
	if search.To != 0 {
		return errors.New("--follow has no end; leave out --to and --date, and put the day in --from")
	}
	search.From = cmp.Or(search.From, book.Time(time.Now().UnixNano()))
	remark(cmd, "Following messages %s. Press Ctrl-C to stop.", search.Describe(conditions...))
	ctx, stop := context.WithCancel(cmd.Context())
	var (
		mu      sync.Mutex
		flusher sync.WaitGroup
	)
	flusher.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-ticks {
			mu.Lock()
			if printer.Flush() != nil {
				stop()
			}
			mu.Unlock()
		}
	})
	_, err := records.Messages(ctx, search, func(m *message.Message) error {
		mu.Lock()
		defer mu.Unlock()
		return printer.Print(m)
	})
	if ctx.Err() != nil {
		err = nil
	}
	stop()
	flusher.Wait()
	return cmp.Or(err, printer.Flush())
}
