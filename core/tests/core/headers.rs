//! The grammar of signature headers, and its limits.

use hookledger_core::{
    Headers, Key, KeyRing, MAX_HEADER_BYTES, MAX_SIGNATURES, Malformed, Refusal, Scheme, Window,
    sign, verify,
};

const WINDOW: Window = Window { now_s: 1000, tolerance_s: 300 };

/// Verifies a `t=,v1=` header in which `TAG` stands for the right signature at `t=1000`.
fn judge(template: &str) -> Result<(), Refusal> {
    let key = Key::new(b"secret");
    let tag = hex::encode(key.tag(b"1000.body"));
    let header = template.replace("UPPER", &tag.to_uppercase()).replace("TAG", &tag);
    let keys = KeyRing::<1>::of(key);
    verify(&Scheme::STRIPE, &keys, &Headers::new(header.as_bytes()), WINDOW, b"body").map(drop)
}

#[test]
fn order_spaces_case_and_unknown_items_do_not_matter() {
    for header in [
        "v1=TAG,t=1000",
        " t=1000 ,\tv1=TAG ",
        "t=1000,v1=UPPER",
        "v0=00,t=1000,,junk,v1=TAG,",
        "t=1000,v1=00,v1=zz,v1=TAG,v1=11",
    ] {
        assert_eq!(judge(header), Ok(()), "{header}");
    }
}

#[test]
fn a_malformed_header_names_its_faulty_part() {
    for header in ["", "t=1000", "t=1000,v1=", "t=1000,v1=TAGx", "t=1000,v0=TAG", "t=1000;v1=TAG"] {
        assert_eq!(judge(header), Err(Malformed::NoSignature.into()), "{header}");
    }
    for time in
        ["", "t=", "t=+1000", "t=-1", "t=1e3", "t=1 0", "t=1000,t=1000", "t=18446744073709551616"]
    {
        assert_eq!(judge(&format!("{time},v1=TAG")), Err(Malformed::Time.into()), "{time}");
    }
}

#[test]
fn hex_of_the_wrong_length_or_a_respelled_time_is_a_bad_signature() {
    for header in ["t=1000,v1=a", "t=1000,v1=TAG0", "t=1000,v1=TAG00", "t=01000,v1=TAG"] {
        assert_eq!(judge(header), Err(Refusal::BadSignature), "{header}");
    }
}

#[test]
fn a_base64_signature_has_one_spelling() {
    let key = Key::new(b"secret");
    let right = sign(&Scheme::SHOPIFY, &key, 0, b"", b"", b"body").to_string();
    let keys = KeyRing::<1>::of(key);
    let verifies = |header: &str| {
        verify(&Scheme::SHOPIFY, &keys, &Headers::new(header.as_bytes()), WINDOW, b"body").is_ok()
    };
    assert!(verifies(&right));
    let with_spare_bit = format!("{}{}=", &right[..42], char::from(right.as_bytes()[42] + 1));
    for header in [&right[..43], &format!("{right}="), &format!("{right}AAA="), &with_spare_bit] {
        assert!(!verifies(header), "{header}");
    }
}

#[test]
fn the_limits_are_exact() {
    let with_signatures = |count: usize| format!("t=1000,{}v1=TAG", "v1=00,".repeat(count - 1));
    assert_eq!(judge(&with_signatures(MAX_SIGNATURES)), Ok(()));
    let too_many = Err(Malformed::TooManySignatures.into());
    assert_eq!(judge(&with_signatures(MAX_SIGNATURES + 1)), too_many);

    let of_length = |bytes: usize| format!("t=1000,v1=TAG{}", " ".repeat(bytes - 10 - 64));
    assert_eq!(judge(&of_length(MAX_HEADER_BYTES)), Ok(()));
    assert_eq!(judge(&of_length(MAX_HEADER_BYTES + 1)), Err(Malformed::TooLong.into()));
}

#[test]
fn standard_webhooks_needs_its_id_and_reads_merged_header_lines() {
    let (scheme, key) = (Scheme::STANDARD_WEBHOOKS, Key::new(b"secret"));
    let merged = format!("{}, v1,AAAA", sign(&scheme, &key, 1000, b"msg_1", b"", b"body"));
    let keys = KeyRing::<1>::of(key);
    let judge = |time, id| {
        let headers = Headers { time, id, ..Headers::new(merged.as_bytes()) };
        verify(&scheme, &keys, &headers, WINDOW, b"body").map(drop)
    };
    assert_eq!(judge(b"1000", b"msg_1"), Ok(()));
    assert_eq!(judge(b"1000", b""), Err(Malformed::NoId.into()));
    assert_eq!(judge(b"", b"msg_1"), Err(Malformed::Time.into()));
}
