package save

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"strings"
	"syscall/js"
)

// shelf is the keys of the browser's local storage that have one prefix.
type shelf string

func openShelf(folder string) (shelf, error) { return shelf(folder + "/"), nil }

func (s shelf) place(name string) string { return string(s) + name }

// storage turns what a browser throws, when storage is full or forbidden, into an error.
func storage(use func(js.Value)) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser's storage cannot be used: %v", thrown)
		}
	}()
	use(js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")) // only a call can be caught
	return nil
}

func (s shelf) read(name string) ([]byte, error) {
	var item js.Value
	if err := storage(func(v js.Value) { item = v.Call("getItem", s.place(name)) }); err != nil {
		return nil, err
	} else if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	return base64.StdEncoding.DecodeString(item.String())
}

func (s shelf) write(name string, data []byte) error {
	return storage(func(v js.Value) { v.Call("setItem", s.place(name), base64.StdEncoding.EncodeToString(data)) })
}

func (s shelf) remove(name string) error {
	return storage(func(v js.Value) { v.Call("removeItem", s.place(name)) })
}

func (s shelf) list() (names []string, err error) {
	err = storage(func(v js.Value) {
		for i := range v.Get("length").Int() {
			if name, ours := strings.CutPrefix(v.Call("key", i).String(), string(s)); ours {
				names = append(names, name)
			}
		}
	})
	return names, err
}
