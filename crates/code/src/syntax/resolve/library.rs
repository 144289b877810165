//! What the usual libraries do with a project's values. Their source is not read, but their collections,
//! options and promises have much the same names in every language.

use std::rc::Rc;

use super::value::{COLLECTION, Value};

/// The members by which a type is passed as a value, as in `Cart.class`.
pub const NAMES_ITS_TYPE: [&str; 2] = ["class", "prototype"];

/// Types whose values have the members of their first argument.
const TRANSPARENT: &str = "Arc Awaited Box ClassVar Cow Final Mapped Mocked MutexGuard NonNullable Omit Partial \
                           Pick Pin Rc Readonly Ref RefMut Required shared_ptr unique_ptr";

/// Types that say nothing of their values.
const ANYTHING: &str =
    "Any Object any dynamic object unknown ReturnType InstanceType Extract Exclude Parameters";

/// Methods and properties that give an item.
const GIVES_ITEM: &str = "Current Dequeue First FirstOrDefault Last LastOrDefault Load Peek Pop Result Single \
    SingleOrDefault Swap Value at back block build computeIfAbsent current element expect find findLast first \
    firstOrNull front get getFirst getLast getOrDefault getOrElse getValue get_mut join last lastOrNull next \
    orElse orElseGet orElseThrow peek poll pop popleft remove removeFirst removeLast setdefault shift single \
    unwrap unwrap_or unwrap_or_default unwrap_or_else value";

/// Methods that give the same items again.
const KEEPS_ITEMS: &str = "AsEnumerable ConfigureAwait Distinct OrderBy OrderByDescending Reverse Skip Take ToArray \
    ToList Where asSequence as_deref as_mut as_ref as_slice borrow borrow_mut catch clone cloned collect concat \
    context copied copy distinct drain drop filter filterNotNull finally findAny findFirst inspect into_iter iter \
    iter_mut iterator limit listIterator lock map_err max min ok ok_or ok_or_else or_else parallelStream peekable read \
    rev reverse reversed skip slice sort sortBy sorted sortedBy splice stream subList take toArray toList \
    toMutableList toSet toSorted to_owned to_vec with_context write";

/// Methods that give what their lambda returns, for each item.
const MAPS: &str =
    "Select SelectMany and_then filter_map flatMap flat_map map mapNotNull then thenApply";

/// Methods of the wrappers that are passed over here, which give the value that they are called on.
const KEEPS_VALUE: &str = "also apply as_deref as_mut as_ref borrow borrow_mut clone cloned context copied copy \
    expect map_err ok ok_or ok_or_else takeIf to_owned unwrap unwrap_or unwrap_or_default unwrap_or_else with_context";

/// Functions that give their first argument, or a value of the type that it names.
const GIVES_ARGUMENT: &str = "Clone append assign cast checkNotNull closing copy copyOf create_autospec deepcopy freeze from \
    frozenset inject iter list make mock mocked replace requireNonNull reversed set sorted spy stream tuple \
    unmodifiableCollection unmodifiableList unmodifiableMap unmodifiableSet useCallback useMemo verify when";

/// Functions that give a container of their first argument.
const WRAPS_ARGUMENT: &str = "Ok Some arrayOf asList computed createContext createRef just listOf \
    mutableListOf new of ofNullable ref resolve setOf shallowRef singleton singletonList useRef";

fn is_among(name: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

/// The last two names of a path.
fn ending(path: &str) -> (&str, &str) {
    let mut names = path.rsplit(['.', ':', '/']).filter(|name| !name.is_empty());
    let last = names.next().unwrap_or_default();
    (names.next().unwrap_or_default(), last)
}

/// A value of the library's type at `path`.
pub fn instance(path: &str, arguments: Rc<[Value]>) -> Value {
    match (ending(path).1, arguments.first()) {
        (name, _) if is_among(name, ANYTHING) => Value::Unknown,
        (name, Some(first)) if is_among(name, TRANSPARENT) => first.clone(),
        ("tuple" | "Tuple" | "Pair" | "Entry" | "KeyValuePair", Some(_)) if arguments.len() > 1 => {
            Value::Tuple(arguments)
        }
        (name, Some(_)) => Value::Container(name.into(), arguments),
        (_, None) => Value::Other,
    }
}

fn is_map(name: &str, arguments: &[Value]) -> bool {
    let words = ["Map", "map", "Dict", "dict", "Record", "Cache", "Seq2"];
    arguments.len() == 2 && (name == COLLECTION || words.iter().any(|word| name.contains(word)))
}

pub fn element(of: &Value) -> Value {
    match of {
        Value::Container(name, arguments) if is_map(name, arguments) => arguments[1].clone(),
        Value::Container(_, arguments) => arguments.first().cloned().unwrap_or(Value::Unknown),
        Value::Tuple(parts) => Value::either(parts.iter().cloned()),
        // It may be a collection whose items are not declared.
        _ => Value::Unknown,
    }
}

pub fn unwrapped(of: &Value) -> Value {
    match of {
        Value::Container(name, arguments) if is_among(name, "Coroutine") => {
            arguments[arguments.len() - 1].clone()
        }
        Value::Container(name, _)
            if ["Awaitable", "Future", "Option", "Promise", "Result", "Task"]
                .iter()
                .any(|it| name.contains(it)) =>
        {
            element(of)
        }
        _ => of.clone(),
    }
}

/// What a fixture that yields gives its test.
pub fn yielded(of: &Value) -> Value {
    match of {
        Value::Container(name, _) if name.contains("Generator") || name.contains("Iterator") => {
            element(of)
        }
        _ => of.clone(),
    }
}

pub fn nth(of: &Value, position: usize) -> Value {
    match of {
        Value::Tuple(parts) => parts.get(position).cloned().unwrap_or(Value::Unknown),
        // Going through a map gives its keys first.
        Value::Container(name, entry) if is_map(name, entry) && position == 0 => entry[0].clone(),
        Value::Container(..) => element(of),
        // Go adds a second result to a look-up or an assertion.
        Value::Instance(..) if position == 0 => of.clone(),
        Value::Other => Value::Other,
        _ => Value::Unknown,
    }
}

pub fn member(of: &Value, name: &str) -> Value {
    match of {
        Value::Container(..) | Value::Tuple(_) => {
            Value::LibraryMember(of.clone().into(), name.into())
        }
        _ => Value::Outside(name.into()),
    }
}

/// A member that one of the project's types lacks, which a wrapper around it may have.
pub fn member_of_wrapper(of: &Value, name: &str) -> Value {
    if !is_among(name, KEEPS_VALUE) {
        return Value::Unknown;
    }
    giving(of.clone())
}

/// A library's function that returns `value`.
fn giving(value: Value) -> Value {
    Value::LibraryMember(Value::collection_of(value).into(), "get".into())
}

/// A member of a type or a function that is not written in the source.
pub fn generated(instance: &Value, name: &str, is_function: bool) -> Value {
    match name {
        _ if is_function => Value::Other,
        "builder" => giving(Value::Container("Builder".into(), [instance.clone()].into())),
        "default" | "from" | "new" | "valueOf" => giving(instance.clone()),
        "values" => giving(Value::collection_of(instance.clone())),
        _ => Value::Unknown,
    }
}

/// The value of a container's member that is not called.
pub fn property(of: &Value, name: &str) -> Value {
    match (of, name) {
        (Value::Tuple(_), "Key" | "first" | "getKey") => nth(of, 0),
        (Value::Tuple(_), "Value" | "second" | "getValue") => nth(of, 1),
        (Value::Tuple(_), _) => name.parse().map_or(Value::Other, |position| nth(of, position)),
        (_, "Values" | "into_values" | "values" | "values_mut") => {
            Value::collection_of(element(of))
        }
        (Value::Container(_, arguments), "Keys" | "keySet" | "keys") => {
            Value::collection_of(arguments.first().cloned().unwrap_or(Value::Unknown))
        }
        (
            Value::Container(own, arguments),
            "entries" | "entrySet" | "items" | "iter" | "iter_mut",
        ) if is_map(own, arguments) => Value::collection_of(Value::Tuple(arguments.clone())),
        (_, "entries" | "enumerate" | "withIndex") => {
            Value::collection_of(Value::Tuple([Value::Other, element(of)].into()))
        }
        _ if is_among(name, GIVES_ITEM) => element(of),
        (Value::Container(own, _), _) if &**own == "Builder" || is_among(name, KEEPS_ITEMS) => {
            of.clone()
        }
        (_, "Count" | "Length" | "length" | "size") => Value::Other,
        _ => Value::Unknown,
    }
}

/// `returned` gives what the lambda at a position returns.
pub fn call_member(of: &Value, name: &str, returned: impl Fn(usize) -> Option<Value>) -> Value {
    let Value::Container(own, _) = of else { return property(of, name) };
    if is_among(name, MAPS) {
        let item = returned(0).unwrap_or(Value::Unknown);
        let has_items = name.starts_with("flat") || name == "SelectMany";
        return match item {
            Value::Container(..) if name != "map" && name != "Select" => item,
            // What is flattened may be a collection whose items are not declared.
            Value::Other if has_items => Value::Container(own.clone(), [Value::Unknown].into()),
            _ => Value::Container(own.clone(), [item].into()),
        };
    }
    match name {
        "apply" | "call" | "invoke" => call_container(of),
        _ => property(of, name),
    }
}

/// A library's type for functions, such as `Callable[[A], B]`, has the result last.
pub fn call_container(of: &Value) -> Value {
    let Value::Container(_, arguments) = of else { return Value::Unknown };
    arguments.last().cloned().unwrap_or(Value::Unknown)
}

/// Whether the library's function at `path` makes a collection of its argument's items.
pub fn collects(path: &str) -> bool {
    is_among(path, "Array.from frozenset list set sorted tuple")
}

/// Whether it gives an instance if it is given a type, as a container of dependencies does.
pub fn finds_by_type(path: &str) -> bool {
    is_among(ending(path).1, "get getBean getInstance")
}

/// Whether it uses what a function returns, where it is given one.
pub fn calls_argument(path: &str) -> bool {
    is_among(ending(path).1, "computed useMemo useState")
}

/// The function at `path`, if its type argument says what it returns, as for `useRef<A>(null)`.
pub fn specialised(path: &str, arguments: &[Value]) -> Option<Value> {
    let is_known = is_among(
        ending(path).1,
        "createContext createRef inject mock ref shallowRef useMemo useRef useState",
    );
    arguments.first().filter(|_| is_known).map(|it| giving(call(path, 1, |_| it.clone())))
}

/// What the library's function at `path` returns for `count` arguments.
pub fn call(path: &str, count: usize, argument: impl Fn(usize) -> Value) -> Value {
    let (outer, name) = ending(path);
    let is_about_project =
        |value: &Value| !matches!(value, Value::Other | Value::Outside(_) | Value::Package(_));
    match name {
        _ if count == 0 => Value::Other,
        "new" if outer.is_empty() || is_among(outer, TRANSPARENT) => argument(0),
        "enumerate" => {
            Value::collection_of(Value::Tuple([Value::Other, element(&argument(0))].into()))
        }
        "zip" => Value::collection_of(Value::Tuple(
            (0..count).map(|at| element(&argument(at))).collect(),
        )),
        "next" | "max" | "min" | "choice" | "useContext" => element(&argument(0)),
        "useState" => Value::Tuple([argument(0), Value::Other].into()),
        "entries" => {
            Value::collection_of(Value::Tuple([Value::Other, element(&argument(0))].into()))
        }
        "values" => Value::collection_of(element(&argument(0))),
        "type" | "super" => argument(0),
        _ if is_among(name, GIVES_ARGUMENT) => argument(0),
        _ if is_among(name, WRAPS_ARGUMENT) => {
            let container = if name == "resolve" {
                "Promise"
            } else if outer.is_empty() {
                "Option"
            } else {
                outer
            };
            Value::Container(container.into(), [argument(0)].into())
        }
        _ if name.starts_with(char::is_uppercase) && outer.is_empty() => Value::Other,
        // It may hand back what it is given.
        _ if (0..count).any(|position| is_about_project(&argument(position))) => Value::Unknown,
        _ => Value::Other,
    }
}

/// A parameter of a lambda that a container's method is given. Where `has_key_first`, a map's lambda
/// takes a key and a value.
pub fn callback_parameter(of: &Value, method: &str, position: usize, has_key_first: bool) -> Value {
    match (of, method, position) {
        (Value::Container(name, arguments), _, 0 | 1)
            if has_key_first && is_map(name, arguments) =>
        {
            arguments[position].clone()
        }
        (_, "fold" | "reduce" | "reduceRight", 0) | (_, "catch" | "map_err" | "or_else", _) => {
            Value::Unknown
        }
        (_, "fold" | "reduce" | "reduceRight" | "sort" | "sort_by" | "sorted" | "toSorted", 1)
        | (_, _, 0) => element(of),
        _ => Value::Unknown,
    }
}
