// Package must is for a test's own preparations, whose failure says nothing of the code under test.
package must

// Get returns value, or panics with err.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Do panics with err, unless it is nil.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}
