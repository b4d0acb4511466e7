GAME = @GAME@

# The host that wrote this file. For another, set these two here or on make's command line;
# `pkg-config --cflags gamehost` gives the second.
GAMEHOST = @GAMEHOST@
GAMEHOST_CFLAGS = -I@INCLUDE@

CFLAGS ?= -g -O2 -Wall -Wextra
PLUGINDIR = $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/gamehost/plugins

# Hidden visibility keeps a function of yours from binding to the C library's of the same name.
$(GAME).so: $(wildcard *.c *.h) Makefile
	$(CC) $(GAMEHOST_CFLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden \
		-shared -Wl,-z,defs $(LDFLAGS) -o $@ $(filter %.c,$^) $(LDLIBS)

play: $(GAME).so
	@$(GAMEHOST) --game=./$(GAME).so

check: $(GAME).so
	$(GAMEHOST) replay --plugin-dir=. .
	$(GAMEHOST) validate ./$(GAME).so

# After a change that you meant: rewrites what the transcripts expect.
update-transcripts: $(GAME).so
	$(GAMEHOST) replay --update --plugin-dir=. .

install: $(GAME).so
	install -D -m 644 $(GAME).so "$(DESTDIR)$(PLUGINDIR)/$(GAME).so"

uninstall:
	rm -f "$(DESTDIR)$(PLUGINDIR)/$(GAME).so"

clean:
	rm -f $(GAME).so

.PHONY: play check update-transcripts install uninstall clean
