//! What follows `#` in a link: a scenario, a lesson or an exercise. Under fuzzing, zlib's checksum is not checked.
#![no_main]

use kalman_playground::lesson::Address;
use kalman_playground::link;
use kalman_playground::practice::Exercise;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(Some(scenario)) = link::decode(text) {
        let again = link::decode(&link::encode(&scenario).unwrap()).unwrap().unwrap();
        assert_eq!(again.to_json(), scenario.to_json());
    }
    if let Ok(address) = Address::read(text) {
        assert_eq!(Address::read(&format!("#{}", address.fragment())).unwrap().source, address.source);
    }
    if let Ok(exercise) = Exercise::read(text) {
        assert_eq!(Exercise::read(&exercise.address()), Ok(exercise));
        exercise.next().scenario().run().unwrap();
    }
});
