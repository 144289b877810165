//! String comparison by the Unicode Collation Algorithm, for `localeCompare`.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::provider as collation;
use icu_collator::{Collator, CollatorPreferences};
use icu_locale_core::Locale;
use icu_normalizer::provider as normalizer;
use icu_provider::prelude::*;
use rquickjs::prelude::Func;
use rquickjs::{Ctx, Exception, Function, Object, Result};

use crate::text::Text;

pub fn define(native: &Object) -> Result<()> {
    native.set("collator", Func::from(collator))
}

fn collator<'js>(ctx: Ctx<'js>, tag: String, settings: Object<'js>) -> Result<Function<'js>> {
    let refuse = |message: String| Exception::throw_range(&ctx, &message);
    let locale: Locale = tag.parse().map_err(|_| refuse(format!("Invalid language tag: {tag}")))?;

    let mut preferences = CollatorPreferences::from(&locale);
    match settings.get("numeric")? {
        Some(true) => preferences.numeric_ordering = Some(CollationNumericOrdering::True),
        Some(false) => preferences.numeric_ordering = Some(CollationNumericOrdering::False),
        None => {}
    }
    match settings.get::<_, Option<String>>("caseFirst")?.as_deref() {
        Some("upper") => preferences.case_first = Some(CollationCaseFirst::Upper),
        Some("lower") => preferences.case_first = Some(CollationCaseFirst::Lower),
        Some(_) => preferences.case_first = Some(CollationCaseFirst::False),
        None => {}
    }

    let mut options = CollatorOptions::default();
    let sensitivity: String = settings.get("sensitivity")?;
    options.strength = Some(match sensitivity.as_str() {
        "base" | "case" => Strength::Primary,
        "accent" => Strength::Secondary,
        _ => Strength::Tertiary,
    });
    options.case_level = (sensitivity == "case").then_some(CaseLevel::On);
    let ignore_punctuation: bool = settings.get("ignorePunctuation")?;
    options.alternate_handling = ignore_punctuation.then_some(AlternateHandling::Shifted);

    let collator = Collator::try_new_unstable(&Untailored, preferences, options).map_err(|_| {
        refuse(format!("the sort order of locale `{tag}` is not available in the proagent sandbox"))
    })?;
    Function::new(ctx.clone(), move |Text(left), Text(right)| {
        collator.as_borrowed().compare(&left, &right) as i32
    })
}

/// ICU's data without the languages that have their own order, which are most of its size.
struct Untailored;

impl DataProvider<collation::CollationTailoringV1> for Untailored {
    fn load(&self, _: DataRequest) -> Loaded<collation::CollationTailoringV1> {
        Err(DataErrorKind::IdentifierNotFound.into_error())
    }
}

type Loaded<Marker> = std::result::Result<DataResponse<Marker>, DataError>;

macro_rules! forward {
    ($source:ident: $($marker:ident),*) => {$(
        impl DataProvider<$source::$marker> for Untailored {
            fn load(&self, request: DataRequest) -> Loaded<$source::$marker> {
                $source::Baked.load(request)
            }
        }
    )*};
}

forward!(collation: CollationRootV1, CollationDiacriticsV1, CollationJamoV1, CollationMetadataV1);
forward!(collation: CollationReorderingV1, CollationSpecialPrimariesV1);
forward!(normalizer: NormalizerNfdDataV1, NormalizerNfdTablesV1);
