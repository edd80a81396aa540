package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
)

// resumable is how long the cached replies of an unfinished run are used in place of new requests.
const resumable = time.Hour

// cache keeps a file for each URL; an empty file stands for a 404. A reply is marked as pending until its run has
// finished. The next run resumes from pending replies, and only an offline run uses the others.
type cache struct {
	dir    string
	used   []string
	notify func(*diag.Message)
	broken bool
}

const pending = ".pending"

func (c *cache) path(address string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(address))))
}

func (c *cache) load(address string, options Options) ([]byte, bool) {
	path := c.path(address) + pending
	info, err := os.Stat(path)
	switch {
	case options.Offline && err != nil:
		path = c.path(address)
	case options.Offline:
	case err != nil || options.Refresh || time.Since(info.ModTime()) > resumable:
		return nil, false
	}
	body, err := os.ReadFile(path)
	if len(body) == 0 {
		body = nil
	}
	c.used = append(c.used, address)
	return body, err == nil
}

func (c *cache) store(ctx context.Context, address string, body []byte) {
	reply := outfile.Kind{Name: "a cached reply", Judge: outfile.Always(outfile.Replace)}
	err := outfile.Folder(c.dir)
	if err == nil {
		err = outfile.NewSet().Save(context.WithoutCancel(ctx), reply, c.path(address)+pending, body)
	}
	if err != nil && !c.broken {
		c.broken = true
		c.notify(diag.Warnf("replies are not being cached: %s", diag.From(err)[0].Text).Commandf("name a folder with --cache"))
	}
	c.used = append(c.used, address)
}

func (c *cache) finish() {
	for _, address := range c.used {
		_ = os.Rename(c.path(address)+pending, c.path(address)) // If this fails, a run within the hour just reuses the reply.
	}
}
