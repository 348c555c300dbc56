package checker

import "fixvenue/internal/drill/trader"

// checkAnswers holds every request to exactly one answer.
func (f *findings) checkAnswers(h *trader.History) {
	owed := make(map[trader.Subject]int, len(h.Requests))
	for i := range h.Requests {
		owed[h.Requests[i].Subject()]++
	}
	for i := range h.Reports {
		report := &h.Reports[i]
		subject, isAnswer := h.Answers(&report.Execution)
		switch left, asked := owed[subject]; {
		case !isAnswer:
		case !asked:
			f.add(Unasked, h.CompID, "no request calls for %+v", *report)
		case left == 0:
			f.add(AnsweredTwice, h.CompID, "its request was already answered before %+v", *report)
		default:
			owed[subject]--
		}
	}
	for i := range h.Requests {
		if request := &h.Requests[i]; owed[request.Subject()] > 0 {
			owed[request.Subject()]--
			f.add(Unanswered, h.CompID, "%+v", *request)
		}
	}
	for _, m := range h.Messages {
		if m.Reject() {
			f.add(SessionReject, h.CompID, "message %d rejects a valid message", m.MsgSeqNum)
		}
	}
}
