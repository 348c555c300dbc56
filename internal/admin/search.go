package admin

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/sheet"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/operate"
)

const (
	// maxSearches leaves the gateway's other cores to trading.
	maxSearches = 2
	// searchWait is enough to index a long history, or to download a day of it.
	searchWait = time.Hour

	defaultFound, maxFound = 100, 1000
	// maxFoundBytes ends a page of very large messages early.
	maxFoundBytes = 2 << 20
)

// searching runs a search in its turn. out is nil unless CSV is wanted.
func searching(search func(c *call, records audit.Records, out *download) error) handler {
	return func(c *call) error {
		format, err := c.choice("format", "json", "csv")
		partial, partialErr := c.flag("partial")
		if err = errors.Join(err, partialErr); err != nil {
			return err
		}
		select {
		case c.port.searches <- struct{}{}:
			defer func() { <-c.port.searches }()
		case <-time.After(callWait):
			return errors.New("other searches are under way on this gateway; retry, or use `fixvenue audit`")
		}
		records := c.Records
		records.Partial = partial
		var out *download
		if format == "csv" {
			out = &download{call: c}
		}
		err = search(c, records, out)
		if err != nil && out != nil && out.begun {
			panic(http.ErrAbortHandler) // a file that is cut short must not look whole
		}
		if _, pruned := errors.AsType[*store.PartialError](err); pruned {
			return operate.Refuse(operate.Conflict, "the search reaches history that has been pruned, and this gateway has no archive of it; give a later `from`, or partial=true")
		}
		return err
	}
}

// download is a CSV file. Until its first byte, the answer can still be an error.
type download struct {
	*call
	name  string
	begun bool
}

func (d *download) Write(text []byte) (int, error) {
	if !d.begun {
		d.begun = true
		d.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		d.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.csv"`, d.name))
	}
	d.allowWriting(writeWait)
	defer d.allowWriting(searchWait)
	return d.w.Write(text)
}

func (c *call) search() (audit.Search, error) {
	search := audit.Search{
		Words: message.Words{Types: c.all("type"), Symbols: c.all("symbol"), Text: c.r.FormValue("text")}, IDs: c.all("id"), Backward: true,
	}
	search.Sessions, search.Zone = c.all("session"), time.UTC
	for name, bound := range map[string]*book.Time{"from": &search.From, "to": &search.To} {
		if t, err := c.time(name); err != nil {
			return search, err
		} else if !t.IsZero() {
			*bound = book.Time(max(1, t.UnixNano()))
		}
	}
	if search.To != 0 && search.To <= search.From {
		return search, operate.Refuse(operate.Invalid, "`to` is not after `from`; swap them")
	}
	if text := c.r.FormValue("limit"); text != "" {
		if search.Limit, _ = strconv.Atoi(text); search.Limit < 1 {
			return search, operate.Refuse(operate.Invalid, "limit: %.40q is not a whole number of 1 or more; write one in plain digits", text)
		}
	}
	return search, nil
}

func (c *call) messages(records audit.Records, out *download) error {
	search, err := c.search()
	switch {
	case err != nil:
		return err
	case out != nil:
		out.name = "messages"
		printer := message.Style{Format: sheet.CSV}.Printer(out)
		if _, err := records.Messages(c.ctx, search, printer.Print); err != nil {
			return err
		}
		return printer.Flush()
	case search.Limit > maxFound:
		return operate.Refuse(operate.Invalid, "limit: JSON has at most %d messages; ask for format=csv", maxFound)
	case search.Limit == 0:
		search.Limit = defaultFound
	}
	page, size, errFull := messagePage{Messages: []decoded{}}, 0, errors.New("the page is full")
	tally, err := records.Messages(c.ctx, search, func(m *message.Message) error {
		if size > maxFoundBytes {
			return errFull
		}
		page.Messages, size = append(page.Messages, *decode(m)), size+len(m.Raw)
		return nil
	})
	if page.More = tally.More || errors.Is(err, errFull); err != nil && !page.More {
		return err
	}
	reply(c.w, http.StatusOK, page)
	return nil
}

func (c *call) timeline(records audit.Records, out *download) error {
	id := c.r.PathValue("id")
	trails, err := records.Order(c.ctx, id, audit.Scope{Sessions: c.all("session")})
	switch {
	case err != nil:
		return err
	case len(trails) == 0:
		return operate.Refuse(operate.Unknown, "no order has had the OrderID or ClOrdID %.80q; search the messages for part of it", id)
	case out != nil:
		out.name = "timeline"
		return audit.WriteTrails(out, sheet.CSV, time.UTC, trails)
	}
	reply(c.w, http.StatusOK, stepsOf(trails))
	return nil
}
