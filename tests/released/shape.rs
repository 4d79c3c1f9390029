//! The fields and types of a JSON answer.
//!
//! A shape is JSON too. An object lists the fields that must be there, and an array holds the shape
//! of its elements. A string lists the types or quoted words allowed, as in `integer|null`.

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

/// The cases of a file with one on each line.
pub fn cases<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = T> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

/// Where the answers first depart from the shape. They may have more fields.
pub fn departure(shape: &Json, answers: &[Json]) -> Option<String> {
    if answers.is_empty() {
        return Some(" is empty".into());
    }
    match shape {
        Json::Object(fields) => fields.iter().find_map(|(name, shape)| {
            let values: Option<Vec<_>> = answers.iter().map(|a| a.get(name).cloned()).collect();
            let fault = values.map_or(Some(" is gone".into()), |values| departure(shape, &values));
            Some(format!(".{name}{}", fault?))
        }),
        Json::Array(shapes) if answers.iter().all(Json::is_array) => {
            let elements: Vec<_> =
                answers.iter().flat_map(Json::as_array).flatten().cloned().collect();
            departure(shapes.first()?, &elements)
        }
        _ => {
            let types = shape.as_str().unwrap_or_default().split('|');
            let odd =
                answers.iter().find(|answer| !types.clone().any(|name| is_a(name, answer)))?;
            Some(format!(" is {odd}, not {shape}"))
        }
    }
}

fn is_a(name: &str, value: &Json) -> bool {
    match name {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        word => value == word.trim_matches('\''),
    }
}

#[test]
fn a_lost_or_changed_field_departs_and_a_new_one_does_not() {
    let shape = json!({ "moves": [{ "plies": "integer|null", "result": "'win'" }] });
    let departs = |moves: Json| departure(&shape, &[json!({ "moves": moves, "new": 1 })]).is_some();
    assert!(!departs(json!([{ "plies": 3, "result": "win" }, { "plies": null, "result": "win" }])));
    assert!(departs(json!([{ "result": "win" }])));
    assert!(departs(json!([{ "plies": "3", "result": "win" }])));
    assert!(departs(json!([{ "plies": 3, "result": "won" }])));
    assert!(departs(json!([])));
}
