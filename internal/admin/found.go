package admin

import (
	"strconv"
	"time"

	"fixvenue/internal/audit"
	"fixvenue/internal/audit/message"
)

type messagePage struct {
	Messages []decoded `json:"messages"`
	More     bool      `json:"more"`
}

// decoded is a FIX message as the API shows it.
type decoded struct {
	Time      time.Time         `json:"time"`
	Session   string            `json:"session"`
	Direction message.Direction `json:"direction"`
	Note      string            `json:"note,omitempty"`
	Seq       uint64            `json:"seq"`
	Type      string            `json:"type"`
	Name      string            `json:"name"`
	Text      string            `json:"text"`
	Fields    []message.Field   `json:"fields"`
}

func decode(m *message.Message) *decoded {
	if m == nil {
		return nil
	}
	return &decoded{
		time.Unix(0, int64(m.Time)).UTC(), string(m.Session), m.Direction, m.Note, m.Number(message.MsgSeqNum), m.Get(message.MsgType),
		m.Type(), m.Piped(), append([]message.Field{}, message.Fields(m.Raw)...),
	}
}

type step struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	What    string    `json:"what"`
	Summary string    `json:"summary"`
	OrderID string    `json:"order_id,omitempty"`
	ClOrdID string    `json:"cl_ord_id,omitempty"`
	Message *decoded  `json:"message,omitempty"`
}

func stepsOf(trails []*audit.Trail) []step {
	steps := []step{}
	for _, trail := range trails {
		var orderID string
		if trail.OrderID != 0 {
			orderID = strconv.FormatUint(uint64(trail.OrderID), 10)
		}
		for _, s := range trail.Steps {
			steps = append(steps, step{time.Unix(0, int64(s.Time)).UTC(), s.Session, s.What, s.Summary, orderID, s.ClOrdID, decode(s.Message)})
		}
	}
	return steps
}
