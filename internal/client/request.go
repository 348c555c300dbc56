package client

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

var sides = map[verb]book.Side{buyVerb: book.Buy, sellVerb: book.Sell, shortVerb: book.SellShort}

// execute carries out a command and shows its answer.
func (s *session) execute(ctx context.Context, cmd command) error {
	var (
		answer message
		err    error
	)
	switch cmd.verb {
	case helpVerb:
		_, err = fmt.Fprintln(s.Reports, Help)
	case buyVerb, sellVerb, shortVerb:
		o := s.orders.add(cmd.symbol, sides[cmd.verb])
		answer, err = s.request(ctx, msgNewOrderSingle, o, append(cmd.fields(cmd.stopPx != ""), field{tagClOrdID, o.clOrdID}))
	case cancelVerb, replaceVerb, statusVerb:
		if cmd.all {
			answer, err = s.mass(ctx, cmd)
		} else {
			answer, err = s.revisit(ctx, cmd)
		}
	case bookVerb, subscribeVerb:
		answer, err = s.askBook(ctx, cmd)
	case unsubscribeVerb:
		err = s.unsubscribe(cmd.symbol)
	case instrumentsVerb:
		answer, err = s.askInstruments(ctx, cmd.symbol)
	case stateVerb:
		answer, err = s.askState(ctx, cmd.symbol)
	case waitVerb:
		err = s.wait(ctx, cmd.pause)
	case quitVerb:
	}
	if answer != nil {
		s.show(answer)
	}
	return err
}

// revisit carries out a command about an order that was placed before.
func (s *session) revisit(ctx context.Context, cmd command) (message, error) {
	o := s.orders.find(cmd.id)
	switch {
	case o == nil && cmd.id == "":
		return nil, errors.New("there is no order in this run yet; name one by its ID and symbol")
	case o == nil && cmd.symbol == "":
		return nil, fmt.Errorf("this run has not seen the order %q; for one from an earlier run, put its symbol after the ID", cmd.id)
	case o == nil:
		status, err := s.lookUp(ctx, cmd)
		if err != nil || cmd.verb == statusVerb {
			return status, err
		}
		if o = s.orders.find(cmd.id); o == nil {
			return status, fmt.Errorf("the venue knows no order %q in %s", cmd.id, cmd.symbol)
		}
	}
	if cmd.symbol != "" && cmd.symbol != o.symbol {
		return nil, fmt.Errorf("the order %q is in %q, not %s", cmd.id, o.symbol, cmd.symbol)
	}
	s.orders.last = o
	if cmd.verb == statusVerb {
		return s.askStatus(ctx, o)
	}
	fields := message{{tagClOrdID, s.orders.nextClOrdID()}, {tagOrigClOrdID, o.clOrdID}, {tagOrderID, o.orderID}}
	if cmd.verb == cancelVerb {
		return s.request(ctx, msgOrderCancelRequest, o, fields)
	}
	return s.request(ctx, msgOrderCancelReplaceRequest, o, append(fields, cmd.fields(o.stop)...))
}

// lookUp asks for the status of an order from an earlier run. FIX wants a side, but the venue goes by the IDs alone.
func (s *session) lookUp(ctx context.Context, cmd command) (message, error) {
	guess := order{clOrdID: cmd.id, symbol: cmd.symbol, side: string(book.Buy)}
	if strings.Trim(cmd.id, "0123456789") == "" {
		guess.orderID = cmd.id
	}
	status, err := s.askStatus(ctx, &guess)
	if status.describesOrder() {
		s.orders.last = s.orders.find(status.get(tagOrderID))
		s.orders.byID[cmd.id] = s.orders.last
	}
	return status, err
}

func (s *session) askStatus(ctx context.Context, o *order) (message, error) {
	return s.request(ctx, msgOrderStatusRequest, o, message{{tagClOrdID, o.clOrdID}, {tagOrderID, o.orderID}})
}

// request sends a message about an order and waits for its report, or for a reject of the message itself.
func (s *session) request(ctx context.Context, msgType string, o *order, fields message) (message, error) {
	fields = append(fields, field{tagSymbol, o.symbol}, field{tagSide, o.side})
	answers := message.isStatus
	if msgType != msgOrderStatusRequest {
		fields = append(fields, field{tagTransactTime, now()})
		answers = func(m message) bool { return m.get(tagClOrdID) == fields.get(tagClOrdID) }
	}
	return s.ask(ctx, msgType, fields, answers)
}

// ask sends a message and waits for its answer, or for a reject of the message itself.
func (s *session) ask(ctx context.Context, msgType string, fields message, answers func(message) bool) (message, error) {
	seqNum := s.link.send(msgType, fields...)
	return s.awaitFor(ctx, s.Timeout, func(m message) bool {
		return answers(m) || m.get(tagRefSeqNum) == seqNum || m.get(tagRefMsgType) == msgType
	})
}

func (s *session) mass(ctx context.Context, cmd command) (message, error) {
	if s.Dialect == fix.FIX42 {
		return nil, fmt.Errorf("%v has no mass requests; name each order, or use a session on a later version", s.Dialect)
	}
	const bySymbol, everything = "1", "7"
	id, scope := s.orders.nextClOrdID(), bySymbol
	if cmd.symbol == "" {
		scope = everything
	}
	fields := message{{tagSymbol, cmd.symbol}}
	if cmd.side != 0 {
		fields = append(fields, field{tagSide, string(cmd.side)})
	}
	if cmd.verb == cancelVerb {
		fields = append(fields, field{tagClOrdID, id}, field{tagMassCancelRequestType, scope}, field{tagTransactTime, now()})
		return s.ask(ctx, msgOrderMassCancelRequest, fields, func(m message) bool { return m.get(tagClOrdID) == id })
	}
	fields = append(fields, field{tagMassStatusReqID, id}, field{tagMassStatusReqType, scope})
	return s.ask(ctx, msgOrderMassStatusRequest, fields, func(m message) bool {
		return m.get(tagMassStatusReqID) == id && m.get(tagLastRptRequested) == "Y"
	})
}
