package verify

import (
	"context"
	"errors"

	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/store"
)

func (r *run) checkArchive(ctx context.Context) error {
	a, err := r.store.Archive(ctx)
	if err != nil {
		return err
	}
	if r.Files = len(a.Files); r.Files > 0 && len(r.Keys) == 0 {
		return errors.New("the history has an archive, and only a key that you trust can show who sealed it: add --public-key FILE")
	}
	if err := a.Trust(r.Keys); err != nil {
		return err
	}
	return Files(ctx, r.store, a.Files)
}

// Files reads every byte of some of an archive's files, and compares them with what the live log still has.
func Files(ctx context.Context, s *store.Store, files []*archive.File) error {
	const task = "Checking the archive"
	var done, total int64
	for _, f := range files {
		total += f.Size
	}
	defer s.Report(task, total, total)
	for _, f := range files {
		err := f.Check(ctx, s.Live(), func(bytes int) {
			done += int64(bytes)
			s.Report(task, done, total)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
