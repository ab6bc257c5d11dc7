package cpp

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"bicorn/internal/source"
)

// builtInDir is where the built-in headers seem to lie.
const builtInDir = "<include>"

// maxIncludeDepth is gcc's.
const maxIncludeDepth = 200

// A header is a file that #include has found.
type header struct {
	*source.File
	builtIn bool
	once    bool   // it has been read, and is never read again
	guard   string // while this macro is defined it has nothing to give
}

// A request is the operand of an #include.
type request struct {
	at           *Token
	name         string
	angled, next bool
}

func (p *preprocessor) include(f *file, hash, directive *Token) {
	r := request{at: hash, next: directive.Text == "include_next"}
	r.name, r.angled = f.headerName()
	if line := f.line(); !r.angled {
		r.read(p.expandLine(line, directive))
	}
	h, searched := p.find(r)
	switch {
	case h == nil:
		reject(hash, "include file not found: %s; %s", r, "install the package that has it, build the project if that generates it, or name its directory with -I")
	case h.once || h.guard != "" && p.macros[h.guard] != nil:
		return
	case len(p.files) >= maxIncludeDepth:
		reject(hash, "#include lines form a cycle without guards, or nest deeper than the limit of %d", maxIncludeDepth)
	}
	h.once = directive.Text == "import"
	const bytesPerToken = 64 // so that reading comments again and again has a price
	p.spend(len(h.Text)/bytesPerToken, hash)
	in := &Inclusion{Name: h.Name, BuiltIn: h.builtIn, Via: source.Pos{Line: hash.Pos().Line, Column: 1}, text: h.File, unit: f.in.unit}
	in.Library = h.builtIn || p.isSystem(searched) && (f.in.Library || p.Compiler.Interior(r.name))
	p.files = append(p.files, &file{lexer: newLexer(in, h.Text), header: h, searched: searched, presumedName: h.Name})
}

func (r request) String() string {
	if r.angled {
		return "<" + r.name + ">"
	}
	return `"` + r.name + `"`
}

// read takes the name from tokens.
func (r *request) read(tokens []Token) {
	switch n := len(tokens); {
	case n > 0 && tokens[0].Kind == String && tokens[0].Text[0] == '"':
		r.name = tokens[0].Text[1 : len(tokens[0].Text)-1]
	case n > 2 && tokens[0].Text == "<" && tokens[n-1].Text == ">":
		r.name, r.angled = Spell(tokens[1:n-1]), true
	default:
		malformed(r.at, `expected "FILE" or <FILE>`)
	}
}

// find returns a header or nil, and how many folders of the search path it has tried.
func (p *preprocessor) find(r request) (h *header, searched int) {
	f := p.file()
	switch {
	case filepath.IsAbs(r.name):
		return p.load(r.at, "", r.name), 0
	case r.next:
		searched = f.searched
	case f.in.BuiltIn && f.searched > 0: // ours rely on each other
		searched = len(p.QuoteDirs) + len(p.IncludeDirs)
	case r.angled:
		searched = len(p.QuoteDirs)
	default:
		if h := p.load(r.at, filepath.Dir(f.in.Name), r.name); h != nil && p.isSystem(f.searched) {
			return h, f.searched
		} else if h != nil {
			return h, 0
		}
	}
	for ; h == nil && searched < len(p.path); searched++ {
		h = p.load(r.at, p.path[searched], r.name)
	}
	if h != nil && p.Compiler.Interior(r.name) && (p.isSystem(searched) || p.isSystem(f.searched)) {
		if p.OwnLibrary {
			panic(interruption{ErrOtherLibrary})
		}
		f.in.Library = f.in.Library || p.isSystem(f.searched)
	}
	return h, searched
}

// isSystem reports whether a search that has tried so many folders has ended in one of the system.
func (p *preprocessor) isSystem(searched int) bool { return searched > len(p.path)-len(p.SystemDirs) }

// load returns the header of a folder, or nil if there is none.
func (p *preprocessor) load(at *Token, dir, name string) *header {
	full := filepath.Join(dir, name)
	if h, known := p.headers[full]; known {
		return h
	}
	p.headers[full] = nil
	var r fs.File
	err := fs.ErrNotExist
	switch {
	case dir == builtInDir && p.BuiltIn != nil:
		r, err = openRegular(p.BuiltIn, path.Clean(name))
	case dir == builtInDir || p.NoFiles:
	case p.FS != nil:
		r, err = openRegular(p.FS, strings.TrimPrefix(filepath.ToSlash(full), "/"))
	default:
		// The path is not cleaned, since the parent of a symbolic link is that of its target.
		r, err = openRegular(disk{}, dir+string(filepath.Separator)+name)
	}
	if errors.Is(err, fs.ErrPermission) {
		reject(at, "%v", err)
	} else if err != nil {
		return nil
	}
	defer r.Close()
	f, err := source.Read(full, r)
	if bad, ok := errors.AsType[*source.Error](err); ok {
		panic(bad)
	} else if err != nil {
		reject(at, "%v", err)
	}
	p.budget += budgetPerByte * len(f.Text)
	p.headers[full] = &header{File: f.EndingLinesAtCR(), builtIn: dir == builtInDir}
	return p.headers[full]
}

// openRegular opens no device or pipe, which could block for ever.
func openRegular(files fs.FS, name string) (fs.File, error) {
	if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return files.Open(name)
}

// disk is the files of the machine, by any path.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
