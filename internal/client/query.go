package client

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"fixvenue/spec/fix"
)

// The values of SubscriptionRequestType (263).
const (
	once        = "0"
	subscribe   = "1"
	unsubscribe = "2"
)

// query gives a query an ID, and waits for the last message that has it.
func (s *session) query(ctx context.Context, msgType string, idTag int, fields message, last func(message) bool) (message, error) {
	id := s.orders.nextClOrdID()
	return s.ask(ctx, msgType, append(message{{idTag, id}}, fields...), func(m message) bool { return m.get(idTag) == id && last(m) })
}

func first(message) bool { return true }

func (s *session) askBook(ctx context.Context, cmd command) (message, error) {
	kind := once
	if cmd.verb == subscribeVerb {
		if kind = subscribe; s.subscribed[cmd.symbol] != "" {
			return nil, fmt.Errorf("this run is already subscribed to %s; unsubscribe first", cmd.symbol)
		}
	}
	answer, err := s.query(ctx, msgMarketDataRequest, tagMDReqID, marketDataFields(kind, cmd.symbol, cmd.depth), first)
	if kind == subscribe && answer.msgType() == msgSnapshot {
		s.subscribed[cmd.symbol] = answer.get(tagMDReqID)
	}
	return answer, err
}

// unsubscribe ends one subscription or all. FIX gives it no answer.
func (s *session) unsubscribe(symbol string) error {
	err := errors.New("this run has no such subscription")
	for subscribed, id := range s.subscribed {
		if symbol == "" || symbol == subscribed {
			s.link.send(msgMarketDataRequest, append(message{{tagMDReqID, id}}, marketDataFields(unsubscribe, subscribed, "0")...)...)
			delete(s.subscribed, subscribed)
			err = nil
		}
	}
	return err
}

func marketDataFields(kind, symbol, depth string) message {
	const incremental = "1"
	return message{
		{tagSubscriptionRequestType, kind}, {tagMarketDepth, depth}, {tagMDUpdateType, incremental},
		{tagNoMDEntryTypes, "3"}, {tagMDEntryType, bidEntry}, {tagMDEntryType, offerEntry}, {tagMDEntryType, tradeEntry},
		{tagNoRelatedSym, "1"}, {tagSymbol, symbol},
	}
}

func (s *session) askInstruments(ctx context.Context, symbol string) (message, error) {
	if s.Dialect == fix.FIX42 {
		const list = "3"
		count := 0
		return s.query(ctx, msgSecurityDefinitionRequest, tagSecurityReqID, message{{tagSecurityRequestType, list}, {tagSymbol, symbol}},
			func(m message) bool {
				total, _ := strconv.Atoi(m.get(tagTotNoRelatedSym))
				count++
				return count >= total
			})
	}
	const bySymbol, everything = "0", "4"
	fields := message{{tagSecurityListRequestType, bySymbol}, {tagSymbol, symbol}}
	if symbol == "" {
		fields[0].value = everything
	}
	return s.query(ctx, msgSecurityListRequest, tagSecurityReqID, fields, func(m message) bool { return m.get(tagLastFragment) != "N" })
}

func (s *session) askState(ctx context.Context, symbol string) (message, error) {
	fields := message{{tagSubscriptionRequestType, once}, {tagSymbol, symbol}}
	if symbol == "" {
		return s.query(ctx, msgSessionStatusRequest, tagTradSesReqID, fields, first)
	}
	return s.query(ctx, msgSecurityStatusRequest, tagSecurityStatusReqID, fields, first)
}
