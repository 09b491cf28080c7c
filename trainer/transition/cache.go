package transition

import (
	"context"
	"maps"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Cache keeps work that later trainings on the same sentences can reuse: tags, oracle runs and feature columns.
// It never changes a result. Goroutines may share it.
type Cache struct {
	mu          sync.Mutex
	entries     map[string]*cacheEntry
	limit, used int
	clock       int
	working     *semaphore.Weighted
}

type cacheEntry struct {
	making   sync.Mutex
	value    sized
	lastUsed int
	bytes    int // 0 until it is made
}

type sized interface{ Bytes() int }

// NewCache returns a cache that forgets what it has used least recently once it holds about limit bytes.
// Trainings that share it take turns where together they would need more than twice that.
func NewCache(limit int) *Cache {
	return &Cache{entries: map[string]*cacheEntry{}, limit: limit, working: semaphore.NewWeighted(2 * int64(limit))}
}

// Clear forgets everything that has been made.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(_ string, e *cacheEntry) bool { return e.bytes > 0 })
	c.used = 0
}

func (c *Cache) reserve(ctx context.Context, bytes int64) (release func(), err error) {
	bytes = min(bytes, 2*int64(c.limit))
	return func() { c.working.Release(bytes) }, c.working.Acquire(ctx, bytes)
}

// cached returns the value under key. Only one goroutine makes it, and a failure is not remembered.
func cached[T sized](c *Cache, key string, create func() (T, error)) (T, error) {
	entry := c.touch(key)
	entry.making.Lock()
	defer entry.making.Unlock()
	if entry.value == nil {
		value, err := create()
		if err != nil {
			return value, err
		}
		entry.value = value
		c.admit(entry, value.Bytes()+len(key))
	}
	return entry.value.(T), nil
}

func (c *Cache) touch(key string) *cacheEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[key] == nil {
		c.entries[key] = &cacheEntry{}
	}
	c.clock++
	c.entries[key].lastUsed = c.clock
	return c.entries[key]
}

func (c *Cache) admit(entry *cacheEntry, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry.bytes = bytes
	for c.used += bytes; c.used > c.limit; {
		oldest := ""
		for key, e := range c.entries {
			if e.bytes > 0 && (oldest == "" || e.lastUsed < c.entries[oldest].lastUsed) {
				oldest = key
			}
		}
		c.used -= c.entries[oldest].bytes
		delete(c.entries, oldest)
	}
}
