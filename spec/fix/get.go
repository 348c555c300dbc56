package fix

// Get returns the first value of a tag in a message, or nil.
func Get(message []byte, tag int) []byte {
	for t, value := range Fields(message) {
		if t == tag {
			return value
		}
	}
	return nil
}
