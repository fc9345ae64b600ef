//! Generates protobuf's JSON mapping as serde attributes.
//!
//! pbjson would do it, but only with its own types for durations and timestamps in place of
//! prost's, and it refuses the `null` that the mapping permits for any field.

use protox::prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor};
use tonic_prost_build::Config;

const PACKAGE: &str = "callgate.v1";
const DERIVE: &str = "#[derive(serde::Serialize, serde::Deserialize)]";

/// Makes every message and enum of the API read and write itself as JSON.
///
/// The paths have no leading dot. With one, an attribute would go to all that is inside, too.
pub fn derive_mapping(schema: &DescriptorPool, config: &mut Config) -> Result<(), String> {
    for each in schema.all_enums().filter(|each| each.package_name() == PACKAGE) {
        config.enum_attribute(each.full_name(), DERIVE);
        for value in each.values() {
            let path = format!("{}.{}", each.full_name(), value.name());
            config.field_attribute(path, format!("#[serde(rename = {:?})]", value.name()));
        }
    }
    for message in schema.all_messages() {
        if message.package_name() == PACKAGE && !message.is_map_entry() {
            derive_for_message(&message, config)?;
        }
    }
    Ok(())
}

fn derive_for_message(message: &MessageDescriptor, config: &mut Config) -> Result<(), String> {
    config.message_attribute(message.full_name(), DERIVE);
    config.message_attribute(message.full_name(), "#[serde(default, deny_unknown_fields)]");
    for oneof in message.oneofs().filter(|oneof| !oneof.is_synthetic()) {
        config.enum_attribute(oneof.full_name(), DERIVE);
        config.field_attribute(oneof.full_name(), "#[serde(flatten)]");
    }
    for field in message.fields() {
        let mut settings = format!("rename = {:?}", field.json_name());
        if field.name() != field.json_name() {
            settings += &format!(", alias = {:?}", field.name());
        }
        let (path, form) = match field.containing_oneof().filter(|oneof| !oneof.is_synthetic()) {
            Some(oneof) => (format!("{}.{}", oneof.full_name(), field.name()), form(field.kind())?),
            None => {
                settings += r#", skip_serializing_if = "crate::json::forms::is_default""#;
                (field.full_name().to_owned(), form_of_field(&field)?)
            }
        };
        let attribute = format!(r#"#[serde({settings}, with = "serde_with::As::<{form}>")]"#);
        config.field_attribute(path, attribute);
    }
    Ok(())
}

/// The `serde_with` adapter for a whole field. `null` stands for a field that is left out.
fn form_of_field(field: &FieldDescriptor) -> Result<String, String> {
    let whole = match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            let value = form(entry.map_entry_value_field().kind())?;
            format!("std::collections::BTreeMap<serde_with::Same, {value}>")
        }
        kind if field.is_list() => format!("Vec<{}>", form(kind)?),
        kind if field.supports_presence() => return Ok(format!("Option<{}>", form(kind)?)),
        kind => form(kind)?,
    };
    Ok(format!("serde_with::DefaultOnNull<{whole}>"))
}

/// The adapter for one value.
fn form(kind: Kind) -> Result<String, String> {
    Ok(match kind {
        Kind::String | Kind::Bool => "serde_with::Same".into(),
        Kind::Int32 | Kind::Uint32 => {
            "serde_with::PickFirst<(serde_with::Same, serde_with::DisplayFromStr)>".into()
        }
        // As text, since JavaScript would round them.
        Kind::Int64 | Kind::Uint64 => {
            "serde_with::PickFirst<(serde_with::DisplayFromStr, serde_with::Same)>".into()
        }
        Kind::Enum(each) => format!("crate::json::forms::Named<crate::v1::{}>", each.name()),
        Kind::Message(message) => match message.full_name() {
            "google.protobuf.Duration" | "google.protobuf.Timestamp" => {
                "serde_with::DisplayFromStr".into()
            }
            _ => "crate::json::forms::Object".into(),
        },
        other => return Err(format!("a field of type {other:?} has no JSON form yet")),
    })
}
