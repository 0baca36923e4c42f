//! The command's tables.

use gpcogl::{Device, Resource};

pub(crate) fn devices(devices: &[Device]) -> String {
    let row = |(index, device): (usize, &Device)| {
        [index.to_string(), if device.is_gpu { "gpu" } else { "cpu" }.into(), device.name.clone(), device.path.clone()]
    };
    layout(["index", "kind", "name", "path"], devices.iter().enumerate().map(row))
}

pub(crate) fn resources(resources: &[Resource]) -> String {
    let row = |resource: &Resource| {
        let [binding, location, count, size] = [resource.binding, resource.location, resource.count, resource.size]
            .map(|number| if number < 0 { "-".into() } else { number.to_string() });
        // A module's names can hold anything, and a terminal obeys control characters.
        let [name, type_name] = [&resource.name, &resource.type_name].map(|text| text.escape_debug().to_string());
        [
            resource.kind.to_string(),
            name,
            type_name,
            binding,
            location,
            count,
            size,
            if resource.is_used { "yes" } else { "no" }.into(),
        ]
    };
    layout(["kind", "name", "type", "binding", "location", "count", "size", "used"], resources.iter().map(row))
}

fn layout<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line =
        |row: &[String; N]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>();
    rows.iter().map(|row| format!("{}\n", line(row).trim_end())).collect()
}
