package fix

import "iter"

// opposites pairs each optional routing field of the header with the one that names the same party in an answer.
var opposites = [][2]int{{50, 57}, {142, 143}, {115, 128}, {116, 129}, {144, 145}}

// ReverseRoute yields the header fields that take a reject back to whoever sent a message. The message need not be
// valid, so a value that is empty or too long to echo is left out.
func ReverseRoute(message []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for tag, value := range Fields(message) {
			if back := opposite(tag); back != 0 && len(value) > 0 && len(value) <= maxEchoLength && !yield(back, value) {
				return
			}
		}
	}
}

func opposite(tag int) int {
	for _, pair := range opposites {
		switch tag {
		case pair[0]:
			return pair[1]
		case pair[1]:
			return pair[0]
		}
	}
	return 0
}
