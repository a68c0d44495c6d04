"""In the examples, a line that starts with `-` goes and one that starts with `+` comes."""

import pytest

from tests.findings.marked import change
from tests.findings.shop import found

LOST = {
    "a.c second": (
        "int f(void) {\n int r = g();\n if (r)\n  return r;\n r = h();\n- if (r)\n-  return r;\n return k();\n}\n"
    ),
    "a.py stock": "def f(o):\n-    if o.paid and in_stock(o.item):\n+    if o.paid:\n        ship(o)\n",
    "a.py first of two": (
        "def f(a, n):\n-    if n <= 0:\n-        raise E('no')\n    if n > a.sum:\n        raise E('no')\n"
        "    a.sum -= n\n"
    ),
    "a.py last of two": (
        "def f(a, n):\n    if n <= 0:\n        raise E('a')\n-    if n > a.sum:\n-        raise E('b')\n"
        "    a.sum -= n\n"
    ),
    "a.py method": "class A:\n-    @permission_required('a.edit')\n    def f(self):\n        pass\n",
    "a.py new view": "-@login_required\ndef f():\n    pass\n+@login_required\n+def g():\n+    pass\n",
    "a.py import": "-from e import Bad\ndef f(a):\n-    if not is_valid(a):\n-        raise Bad(a)\n    use(a)\n",
    "a.py loop": "def f(rows):\n    for r in rows:\n-        if r is None:\n-            continue\n        use(r.a)\n",
    "a.py closed": (
        "def f(c):\n-    try:\n-        return c.run()\n-    finally:\n-        c.close()\n+    return c.run()\n"
    ),
    "a.py other edit": "def f(a):\n-    if a is None:\n-        return 0\n-    return a.b * 2\n+    return a.b * 3\n",
    "a.py unused": (
        "def f(s):\n-    token = s.token\n-    if token.expired:\n-        raise Expired()\n    return s.user\n"
    ),
    "a.py acquire": "def f(s):\n-    s.lock.acquire()\n    s.n += 1\n-    s.lock.release()\n",
    "A.java term": (
        "class A {\n void f(U u) {\n-  if (u == null || u.off()) {\n+  if (u.off()) {\n   return;\n  }\n  go(u);\n"
        " }\n}\n"
    ),
    "A.java finally": (
        "class A {\n void f() {\n  R r = open();\n-  try {\n   r.read();\n-  } finally {\n-   r.close();\n-  }\n }\n}\n"
    ),
    "A.java resource": "class A {\n void f() {\n-  try (R r = open()) {\n+  R r = open();\n   r.read();\n-  }\n }\n}\n",
    "A.cs null": "class A {\n void F(B b) {\n-  if (b == null) throw new E(nameof(b));\n  b.Go();\n }\n}\n",
    "a.c bounds": "void f(char *s, int n) {\n- if (n > MAX)\n-  return;\n memcpy(buf, s, n);\n}\n",
    "a.c goto": "int f(void) {\n int r = g();\n- if (r < 0)\n-  goto out;\n h();\nout:\n return r;\n}\n",
    "a.c lock": "void f(void) {\n- spin_lock(&l);\n n++;\n- spin_unlock(&l);\n}\n",
    "a.go unlock": "package a\nfunc f() {\n\tmu.Lock()\n-\tdefer mu.Unlock()\n\tn++\n}\n",
    "a.go cancel": "package a\nfunc f() {\n\tc, stop := with()\n-\tdefer stop()\n\tuse(c)\n}\n",
    "a.rb authorize": "def f\n-  authorize! :destroy, @post\n  @post.destroy\nend\n",
    "a.rb ensure": "def f\n  h = open\n  h.read\n-ensure\n-  h.close\nend\n",
    "a.php granted": "<?php\nclass A {\n- #[IsGranted('ADMIN')]\n function f() {\n  drop();\n }\n}\n",
    "a.ts finally": (
        "async function f() {\n  const c = await get();\n-  try {\n    await c.go();\n-  } finally {\n"
        "-    c.release();\n-  }\n}\n"
    ),
    "a.py raise": "def pay(cart, sum):\n-    if sum <= 0:\n-        raise ValueError('sum')\n    cart.charge(sum)\n",
    "a.py none": "def name(user):\n-    if user is None:\n-        return ''\n    return user.name\n",
    "a.py wrapping": "def stop(job):\n-    if job is not None:\n-        job.stop()\n+    job.stop()\n    done()\n",
    "a.py term": "def f(u):\n-    if u is not None and u.active:\n+    if u.active:\n        greet(u)\n",
    "a.py either": (
        "def f(a, i):\n-    if i < 0 or i >= len(a):\n+    if i < 0:\n        return None\n    return a[i]\n"
    ),
    "a.py assert": "def half(n):\n-    assert n % 2 == 0\n    return n // 2\n",
    "a.py decorator": "@app.route('/users')\n-@login_required\ndef users():\n    return everyone()\n",
    "a.py admin": "def drop(user, id):\n-    if not user.is_admin:\n-        abort(403)\n    db.delete(id)\n",
    "a.py lock": (
        "class A:\n    def add(self):\n-        with self._lock:\n-            self.n += 1\n+        self.n += 1\n"
    ),
    "a.py close": "def read(p):\n    f = open(p)\n    text = f.read()\n-    f.close()\n    return text\n",
    "a.py with": (
        "def read(p):\n-    with open(p) as f:\n-        return f.read()\n+    f = open(p)\n+    return f.read()\n"
    ),
    "a.py finally": "def f(c):\n-    try:\n-        c.run()\n-    finally:\n-        c.reset()\n+    c.run()\n",
    "a.py commented": (
        "def f(a):\n-    if not a:\n-        return\n+    # if not a:\n+    #     return\n    use(a[0])\n"
    ),
    "a.py logging": "def f(a):\n-    if not a:\n-        return\n+    log.info(a)\n    use(a[0])\n",
    "A.java null": (
        "class A {\n int f(String s) {\n-  if (s == null) {\n-   return 0;\n-  }\n  return s.length();\n }\n}\n"
    ),
    "A.java role": "class A {\n- @PreAuthorize(\"hasRole('ADMIN')\")\n void drop() {\n  db.drop();\n }\n}\n",
    "A.java class": '-@RolesAllowed("admin")\nclass A {\n void drop() {\n  db.drop();\n }\n}\n',
    "A.java method": "class A {\n- public synchronized void f() {\n+ public void f() {\n  n++;\n }\n}\n",
    "A.java block": "class A {\n void f() {\n-  synchronized (this) {\n-   n++;\n-  }\n+  n++;\n }\n}\n",
    "A.java call": "class A {\n void f(B b) {\n-  Objects.requireNonNull(b);\n  this.b = b;\n }\n}\n",
    "A.java lock": (
        "class A {\n void f() {\n-  lock.lock();\n-  try {\n   n++;\n-  } finally {\n-   lock.unlock();\n-  }\n }\n}\n"
    ),
    "a.js throw": "function f(a) {\n-  if (!a) throw new Error('no');\n  return a.b;\n}\n",
    "a.js arrow": "const f = (a) => {\n-  if (!a) return;\n  use(a.b);\n};\n",
    "a.js term": "function f(a) {\n-  return a && a.b;\n+  return a.b;\n}\n",
    "a.js route": (
        "-app.get('/a', requireAuth, (req, res) => {\n+app.get('/a', (req, res) => {\n  res.send(all());\n});\n"
    ),
    "a.ts guards": "class A {\n-  @UseGuards(AuthGuard)\n  @Get()\n  all() {\n    return this.users;\n  }\n}\n",
    "a.tsx null": "function A({ u }: P) {\n-  if (!u) return null;\n  return <b>{u.name}</b>;\n}\n",
    "a.go error": (
        "package a\nfunc f() error {\n-\tv, err := g()\n-\tif err != nil {\n-\t\treturn err\n-\t}\n+\tv, _ := g()\n"
        "\treturn use(v)\n}\n"
    ),
    "a.go unchecked": (
        "package a\nfunc f() error {\n\tv, err := g()\n-\tif err != nil {\n-\t\treturn err\n-\t}\n\treturn use(v)\n}\n"
    ),
    "a.go inline": (
        "package a\nfunc f() error {\n-\tif err := save(x); err != nil {\n-\t\treturn err\n-\t}\n+\tsave(x)\n"
        "\treturn nil\n}\n"
    ),
    "a.go defer": "package a\nfunc f() {\n\tr := open()\n-\tdefer r.Close()\n\tuse(r)\n}\n",
    "a.go lock": "package a\nfunc (c *C) f() {\n-\tc.mu.Lock()\n-\tdefer c.mu.Unlock()\n\tc.n++\n}\n",
    "a.rs bounds": (
        "fn f(a: &[u8], i: usize) -> u8 {\n-    if i >= a.len() {\n-        return 0;\n-    }\n    a[i]\n}\n"
    ),
    "a.rs assert": "fn f(n: u8) -> u8 {\n-    assert!(n > 0);\n    9 / n\n}\n",
    "a.rs lock": "fn f(&self) {\n-    let _guard = self.m.lock().unwrap();\n    write();\n}\n",
    "a.c null": "int f(void) {\n char *p = malloc(9);\n- if (!p)\n-  return -1;\n *p = 0;\n return 0;\n}\n",
    "a.c free": "void f(void) {\n char *p = get();\n use(p);\n- free(p);\n}\n",
    "a.c unlock": (
        "int f(void) {\n pthread_mutex_lock(&m);\n if (n) {\n-  pthread_mutex_unlock(&m);\n  return 1;\n }\n"
        " pthread_mutex_unlock(&m);\n return 0;\n}\n"
    ),
    "a.c result": "int f(int d) {\n- if (flush(d) < 0)\n-  return -1;\n+ flush(d);\n return 0;\n}\n",
    "a.cpp lock": "void A::f() {\n- std::lock_guard<std::mutex> hold(m_);\n n_++;\n}\n",
    "a.cpp delete": "void f() {\n A *a = new A();\n a->run();\n- delete a;\n}\n",
    "A.cs authorize": "class A {\n- [Authorize]\n void F() {\n  Drop();\n }\n}\n",
    "A.cs lock": "class A {\n void F() {\n-  lock (gate) {\n   n++;\n-  }\n }\n}\n",
    "A.cs using": "class A {\n void F() {\n-  using var f = Open();\n+  var f = Open();\n  f.Read();\n }\n}\n",
    "a.rb unless": "def f(a)\n-  return unless a\n  a.run\nend\n",
    "a.rb raise": "def f(a)\n-  raise ArgumentError if a.nil?\n  a.run\nend\n",
    "a.rb lock": "def f\n-  @mutex.synchronize do\n    @n += 1\n-  end\nend\n",
    "a.rb filter": "class A < B\n-  before_action :authenticate_user!\n  def show\n    all\n  end\nend\n",
    "a.php null": "<?php\nfunction f($a) {\n-  if ($a === null) {\n-    throw new E('a');\n-  }\n  return $a->b;\n}\n",
}
KEPT = {
    "a.py term twice": "def f(a):\n-    if a.on and a.n > 0 and a.on:\n+    if a.on and a.n > 0:\n        go(a)\n",
    "a.c macro": "int f(void) {\n int r = g();\n- if (r < 0)\n-  return -1;\n+ LOG_TEST_RET(r);\n return 0;\n}\n",
    "a.js type": "function f(a) {\n-  if (a && a instanceof B) go(a);\n+  if (a instanceof B) go(a);\n}\n",
    "a.py variable": "def f(a, b):\n+    ok = b.on\n-    if a and b.n > 0:\n+    if a and ok:\n        go(a)\n",
    "a.py stricter": "def f(a, b):\n-    if a.off and b.off:\n+    if a.off:\n        raise E()\n    use(a, b)\n",
    "a.py parameter": "-def f(a, b):\n-    if b:\n-        return\n+def f(a):\n    use(a)\n",
    "a.py renamed": (
        "-def f(a):\n-    if a is None:\n+def f(item):\n+    if item is None:\n        return\n-    use(a)\n"
        "+    use(item)\n"
    ),
    "a.py asserted": "def f(a):\n-    if a is None:\n-        raise E()\n+    assert a is not None\n    use(a)\n",
    "a.py predicate": "def f(u):\n-    if u and u.on:\n+    if is_on(u):\n        go(u)\n",
    "a.py inner": "def f(s):\n-    with s.lock:\n-        s.n += 1\n+    s.bump()\n",
    "a.py try": (
        "def f(d, k):\n-    if k not in d:\n-        return 0\n-    return d[k]\n+    try:\n+        return d[k]\n"
        "+    except KeyError:\n+        return 0\n"
    ),
    "a.go atomic": "package a\nfunc f() {\n-\tmu.Lock()\n-\tn++\n-\tmu.Unlock()\n+\tatomic.AddInt64(&n, 1)\n}\n",
    "a.c memory": (
        "void f(void) {\n- char *p = malloc(9);\n- if (!p)\n-  return;\n+ char p[9];\n use(p);\n- free(p);\n}\n"
    ),
    "a.rs question": (
        "fn f(a: Option<u8>) -> Option<u8> {\n-    if a.is_none() {\n-        return None;\n-    }\n"
        "-    Some(a.unwrap())\n+    Some(a?)\n}\n"
    ),
    "a.py moved": (
        "def f(a):\n+    if not a:\n+        return\n    start()\n-    if not a:\n-        return\n    use(a)\n"
    ),
    "a.py inverted": (
        "def f(a):\n-    if a is None:\n-        return\n-    use(a)\n+    if a is not None:\n+        use(a)\n"
    ),
    "a.py rewritten": "def f(a):\n-    if len(a) == 0:\n-        return\n+    if not a:\n+        return\n    use(a)\n",
    "a.py extracted": (
        "+def positive(n):\n+    if n <= 0:\n+        raise E()\n+\n+\ndef f(a):\n-    if a <= 0:\n"
        "-        raise E()\n+    positive(a)\n    use(a)\n"
    ),
    "a.py helper": "def f(a):\n-    if a <= 0:\n-        raise E()\n+    positive(a)\n    use(a)\n",
    "a.py caller": (
        "def f(a):\n-    if a is None:\n-        return\n    use(a)\n\n\ndef g(a):\n+    if a is None:\n"
        "+        return\n    f(a)\n"
    ),
    "a.py together": "def f(a, b):\n-    if b is None:\n-        return\n-    use(b.c)\n    use(a)\n",
    "a.py function": "-def f(a):\n-    if not a:\n-        return\n-    use(a)\ndef g():\n    pass\n",
    "a.py default": "def f(d, k):\n-    if k not in d:\n-        return None\n-    return d[k]\n+    return d.get(k)\n",
    "a.py with": "def f(p):\n-    h = open(p)\n-    use(h)\n-    h.close()\n+    with open(p) as h:\n+        use(h)\n",
    "a.py resource": "def f(p):\n-    h = open(p)\n-    use(h)\n-    h.close()\n    done(p)\n",
    "a.py lock": (
        "def f(s):\n-    s.lock.acquire()\n-    s.n += 1\n-    s.lock.release()\n+    with s.lock:\n+        s.n += 1\n"
    ),
    "a.py locked": "def f(s):\n-    with s.lock:\n-        s.n += 1\n    done()\n",
    "a.py decorator": "-@login_required\n+@admin_required\ndef f():\n    pass\n",
    "a.py decorated": "+@staff_only\ndef f(u):\n-    if not u.is_staff:\n-        abort(403)\n    drop()\n",
    "a.py cache": "-@cache\ndef f():\n    pass\n",
    "a.py split": (
        "def f(a, b):\n-    if a is None or b is None:\n+    if a is None:\n+        return\n+    if b is None:\n"
        "        return\n    use(a, b)\n"
    ),
    "a.py twice": (
        "def f(a):\n    if not a:\n        return\n    start()\n-    if not a:\n-        return\n    use(a)\n"
    ),
    "a.js chained": "function f(a) {\n-  if (!a) return;\n-  return a.b;\n+  return a?.b;\n}\n",
    "a.c free": "void f(char *p) {\n- if (p)\n-  free(p);\n+ free(p);\n}\n",
    "a.go call": (
        "package a\nfunc f() error {\n-\terr := g()\n-\tif err != nil {\n-\t\treturn err\n-\t}\n\treturn h()\n}\n"
    ),
    "a.go returned": (
        "package a\nfunc f() error {\n-\tif err := g(); err != nil {\n-\t\treturn err\n-\t}\n-\treturn nil\n"
        "+\treturn g()\n}\n"
    ),
    "a.go deferred": "package a\nfunc f() {\n\tm.Lock()\n+\tdefer m.Unlock()\n\tn++\n-\tm.Unlock()\n}\n",
    "A.java class": '+@Secured("a")\nclass A {\n- @Secured("a")\n void f() {\n  g();\n }\n}\n',
    "A.java resources": (
        "class A {\n void f() {\n-  R r = open();\n-  try {\n+  try (R r = open()) {\n   r.read();\n-  } finally {\n"
        "-   r.close();\n  }\n }\n}\n"
    ),
    "A.java method": (
        "class A {\n- void f() {\n-  synchronized (this) {\n+ synchronized void f() {\n   n++;\n-  }\n }\n}\n"
    ),
}


def findings(repo, marked):
    return found(repo, "removed-guard", change(repo, marked))


@pytest.mark.parametrize("name", LOST)
def test_a_guard_that_is_gone_is_a_warning(repo, name):
    assert [finding["severity"] for finding in findings(repo, {name.split()[0]: LOST[name]})] == ["warning"]


@pytest.mark.parametrize("name", KEPT)
def test_a_guard_that_lives_on_or_has_nothing_left_to_guard_is_no_finding(repo, name):
    assert findings(repo, {name.split()[0]: KEPT[name]}) == []


def test_it_quotes_the_guard_and_points_at_the_edit(repo):
    (finding,) = findings(repo, {"a.py": LOST["a.py raise"]})
    assert finding["line"] == 2
    assert "removes the check `if sum <= 0`" in finding["message"]


def test_in_a_large_change_only_a_permission_check_is_still_a_warning(repo):
    other = "".join(f"+value_{n} = compute({n})\n" for n in range(60))
    results = findings(repo, {"a.py": LOST["a.py none"], "b.py": LOST["a.py decorator"], "c.py": other})
    assert {finding["path"]: finding["severity"] for finding in results} == {"a.py": "note", "b.py": "warning"}
