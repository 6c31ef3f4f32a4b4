package eval

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// cache builds each value once, even when several workers ask for it at the same time.
type cache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[any, func() (any, error)]
}

func newCache(size int) *cache {
	entries, _ := simplelru.NewLRU[any, func() (any, error)](size, nil) // fails only for a size below 1
	return &cache{entries: entries}
}

func (c *cache) get(key any, build func() (any, error)) (any, error) {
	c.mu.Lock()
	value, ok := c.entries.Get(key)
	if !ok {
		value = sync.OnceValues(build)
		c.entries.Add(key, value)
	}
	c.mu.Unlock()
	return value()
}
